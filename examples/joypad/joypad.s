; Reads the first NES joypad.

JOYPAD = $4016

; The buttons, in the order in which the pad reports them.
PAD_A      = %10000000
PAD_B      = %01000000
PAD_SELECT = %00100000
PAD_START  = %00010000
PAD_UP     = %00001000
PAD_DOWN   = %00000100
PAD_LEFT   = %00000010
PAD_RIGHT  = %00000001

        .zeropage
held:    .res 1                 ; the buttons that are down
pressed: .res 1                 ; those of them that were up at the last call

        .code
; Call once a frame. Updates `held` and `pressed`. Keeps X and Y.
.proc read_joypad
        lda held
        eor #$FF
        sta pressed             ; so far, the buttons that were up
        lda #1
        sta JOYPAD              ; 1 and then 0 makes the pad latch its buttons
        sta held                ; this bit reaches the carry after eight shifts
        lsr a
        sta JOYPAD
next:   lda JOYPAD              ; each read gives one button, in bit 0
        lsr a
        rol held
        bcc next
        lda held
        and pressed
        sta pressed
        rts
.endproc
