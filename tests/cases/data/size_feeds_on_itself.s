// flags: -mcpu=gfx900 -c
start:
.fill end - start + 1               // error: depends on itself
end:
