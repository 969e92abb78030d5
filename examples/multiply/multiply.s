; Two ways to compute product = left * right. Both keep Y and the factors.
        .zeropage
left:   .res 1
right:  .res 1
product: .res 2

        .code
; Doubles the product for each bit of `left`, from the top, and adds `right` if the bit is set.
.proc multiply_plain
        lda #0
        sta product
        sta product+1
        ldx #8
next:   asl product
        rol product+1
        lda left
        and masks-1,x
        beq skip
        clc
        lda product
        adc right
        sta product
        bcc skip
        inc product+1
skip:   dex
        bne next
        rts
masks:  .byte 1, 2, 4, 8, 16, 32, 64, 128
.endproc

; Unrolled. The high byte stays in A, and the low byte moves in as the bits of `left` move out.
.proc multiply
        lda left
        lsr a
        sta product
        lda #0
    .repeat 8
        bcc :+
        clc
        adc right
:       ror a
        ror product
    .endrepeat
        sta product+1
        rts
.endproc
