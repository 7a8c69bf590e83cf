class M:
 def respond(s,h):
  while 1: pass
