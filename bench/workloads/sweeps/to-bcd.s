; Binary to decimal, for printing a score.

.zeropage
binary:         .res 3
decimal:        .res 4

.code

; decimal = the 24 bits of binary as eight packed digits. Each bit is shifted in by doubling in decimal mode.
to_bcd:
        sed
        lda #0
        sta decimal
        sta decimal+1
        sta decimal+2
        sta decimal+3
        ldx #24
@bit:
        asl binary
        rol binary+1
        rol binary+2
        .repeat 4, i
        lda decimal+i
        adc decimal+i
        sta decimal+i
        .endrepeat
        dex
        bne @bit
        cld
        rts

.segment "LOADADDR"
        .word $1000
