# A recording is named by a topic, or by a topic and a take. No topic is part of another.
topics: [Band practice, Bedtime story, Birdsong, Book club, Chorus idea, Dream diary, French drill, Guitar riff,
  Lab notes, Piano scales, Podcast intro, Poem draft, Rain on roof, Sales pitch, Shopping ideas, Site visit,
  Street sounds, Team huddle, Travel log, Wedding toast]
