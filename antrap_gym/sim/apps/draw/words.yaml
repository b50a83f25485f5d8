# The parts of file names.
first: [quick, blue, first, rough, tiny, evening, garden, paper, winter, happy, secret, little, summer, final]
second: [sketch, doodle, plan, sign, logo, card, badge, poster, banner, study, pattern, label]
folders: [Sketches, Cards, Ideas, Posters, School]
