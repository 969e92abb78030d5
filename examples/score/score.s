; A game's score: six decimal digits, two to a byte, low byte first.

        .zeropage
score:  .res 3

        .bss
digits: .res 6

        .code
; Adds the BCD points in A to the score, which stops at 999999. Keeps X and Y.
.proc add_points
        sed
        clc
        adc score
        sta score
        lda score+1
        adc #0
        sta score+1
        lda score+2
        adc #0
        sta score+2
        cld
        bcc done
        lda #$99
        sta score
        sta score+1
        sta score+2
done:   rts
.endproc

; Writes the score to `digits` as text, the highest digit first.
.proc print_score
        ldx #2
        ldy #0
next:   lda score,x
        lsr a
        lsr a
        lsr a
        lsr a
        jsr put_digit
        lda score,x
        and #$0F
        jsr put_digit
        dex
        bpl next
        rts
.endproc

.proc put_digit
        ora #'0'
        sta digits,y
        iny
        rts
.endproc
