core_sources += passes/managed/frame/frame.c passes/managed/frame/frame.h
core_sources += passes/managed/frame/frame_code.c
core_sources += passes/managed/frame/frame_layout.c
core_sources += passes/managed/frame/frame_registers.c
core_sources += passes/managed/frame/frame_uses.c
