# After Taranta 2020, chapter 12. Your ethics board may want its own consent text.
title: Gestures at leisure and in play
pack: town
consent: |
  You are invited to take part in a study of how people draw gestures. You will draw ten
  shapes, at your leisure and in two small games. It takes about 45 minutes.

  The program records where your pointer moves in this window, and your answers to a few questions.
  It keeps them on this computer under a code, and never asks for your name.

  Taking part is up to you. You may rest or stop at any time without giving a reason, and you may ask
  the person running the study to delete what was recorded.
questions:
- ask: How old are you?
  choices: [Under 18, 18 to 24, 25 to 34, 35 to 49, 50 to 64, 65 or over]
  stop_if: [Under 18]
- ask: Which hand do you draw with?
  choices: [Left, Right, Either]
- ask: What will you draw with today?
  choices: [A mouse, A pen, A finger, A touchpad]
- ask: How often do you play video games?
  choices: [Hardly ever, Monthly, Weekly, Daily]
conditions:
- {name: Standard, game: standard, settings: {samples: 6}}
- {name: Follow the Leader, game: follow-the-leader, settings: {samples: 6}}
- {name: Sleepy Town, game: sleepy-town, settings: {samples: 6}}
