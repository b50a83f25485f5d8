# Invented people and firms. Numbers are drawn from the 555-01xx range, which is kept for fiction.
first: [Ada, Amir, Bea, Bruno, Carmen, Chen, Dara, Diego, Elif, Emil, Farah, Felix, Greta, Hana, Hugo, Ines, Ivan, Jonas,
  Jun, Kemi, Kofi, Lena, Luca, Mara, Mateo, Nadia, Nils, Olga, Omar, Priya, Quinn, Rafael, Rosa, Sanjay, Sofia, Tariq,
  Tove, Uma, Victor, Wanda, Ximena, Yara, Yusuf, Zoe]
last: [Abara, Berg, Costa, Dubois, Eriksen, Fontana, Gupta, Haddad, Ito, Jensen, Kaya, Lindqvist, Moreau, Novak, Okafor,
  Petrov, Quiroga, Rossi, Sato, Tanaka, Ueda, Varga, Weber, Xu, Yilmaz, Zamora, Brandt, Castillo, Mensah, Nowak, Silva, Tran]
companies: [Bluefin Labs, Oak Street Dental, Northgate Books, Pine Cone Travel, Harbour Tools, Redwing Bakery,
  Summit Cycles, Lantern Studio, Maple Logistics, Orchard Clinic]
areas: [202, 206, 212, 303, 305, 312, 404, 415, 503, 512, 602, 617, 702, 713, 808, 919]
domains: [example.com, example.org, example.net]
