// flags: -mcpu=gfx1030
// The early exit would make a second last export.
late:
.exec_begin ps
    s_cbranch_scc1 .Lon
    exp mrt0 v0, v0, v0, v0 done vm
.Lon:
    p_kill vcc_lo    // error: discard before the export that has 'done'
    s_endpgm
.exec_end

early:
.exec_begin ps
    exp mrt1 v0, v0, v0, v0
    p_demote vcc_lo
    exp mrt0 v0, v0, v0, v0 done vm
    s_endpgm
.exec_end
