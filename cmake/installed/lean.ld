/* Only the backtraces of -g unwind through the runtime, so other programs go without its tables. */
SECTIONS { /DISCARD/ : { *libcorec_runtime.a:*(.eh_frame) } } INSERT BEFORE .eh_frame_hdr;
