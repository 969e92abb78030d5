; An interrupt counts frames in 16 bits, and the main program reads the count.

        .zeropage
frames: .res 2
now:    .res 2

        .code
; The interrupt handler. Keeps every register.
.proc on_frame
        inc frames
        bne done
        inc frames+1
done:   rti
.endproc

; Copies `frames` to `now`, and is nearly always right. If the count goes from $00FF to $0100
; between the two loads, it joins the old low byte to the new high byte: $01FF.
.proc read_clock_racy
        lda frames
        ldx frames+1
        sta now
        stx now+1
        rts
.endproc

; The fix. SEI does not hold off an NMI, so this reads again if the high byte has moved.
.proc read_clock
again:  ldx frames+1
        lda frames
        cpx frames+1
        bne again
        sta now
        stx now+1
        rts
.endproc

        .segment "VECTORS"
        .addr on_frame          ; NMI
        .addr 0                 ; reset: the tests call the routines themselves
        .addr on_frame          ; IRQ
