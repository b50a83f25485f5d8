# Invented places, and first texts from strangers.
streets: [Quarry Lane, Heron Walk, Foundry Road, Juniper Close, Tanner Street, Willowbank Drive, Kiln Avenue, Ropemakers Way]
towns: [Eastmere, Port Alder, Linwick, Harrow Falls, Dunmoor, Saltby]
greetings:
  - "Hi, this is {} from the choir"
  - "Hello! My name is {} and I just moved in next door"
  - "It is {} here, we met at the workshop"
  - "Hey, I am {} and this is my new number"
wrong numbers:
  - "Is this {}? I found your number on a flyer"
  - "Hello, I am trying to reach {}"
