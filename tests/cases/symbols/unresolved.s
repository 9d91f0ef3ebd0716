// flags: -mcpu=gfx900 -c
s_branch nowhere                    // error: 'nowhere' is not defined
s_branch 1f                         // error: no numeric label
.long .Lmissing                     // error: '.Lmissing' is not defined
here:
.long here * 2                      // error: 'here' is an address
.long here - there                  // error: can be subtracted only
s_branch far                        // error: 32768 dwords away
.zero 4 * 32768
far:
.data
there:
