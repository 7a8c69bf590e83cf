format: 1
description: Typed input, speech, and speech with clarification, with and without dependencies.
extends: tv
domain: tv
variants:
  text: {channel.lost: 0, channel.wrong_value: 0, channel.nbest: null, manager.clarify: null}
  speech: {manager.clarify: null}
  clarification:
  clarification without dependencies: {manager.dependencies: false}
