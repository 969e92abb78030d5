; A blitter that combines rectangles of a sprite sheet with a bitmap. One unrolled
; row serves every mode and width: each blit writes its operation's opcode into
; the row and plants an RTS after the last column.

        .import   rand, mix, finish
        .export   _round, _expected

PITCH     = 32                  ; bytes in a line of the bitmap
LINES     = 96
MAX_WIDTH = 16                  ; also the pitch of the sheet
BLITS     = 160

bitmap = $2000
sheet  = $3000                  ; three pages

OP_ORA = $11                    ; all (zp),y
OP_AND = $31
OP_EOR = $51
OP_CMP = $D1                    ; leaves A alone, so the blit is a copy
OP_RTS = $60

        .zeropage
src:    .res 2
dst:    .res 2
mode:   .res 1
width:  .res 1
height: .res 1
column: .res 1
line:   .res 1
left:   .res 1

        .code
_round: ldy #0
        sty dst
        lda #>bitmap
        sta dst+1
        ldx #>(PITCH * LINES)
        tya
@clear: sta (dst),y
        iny
        bne @clear
        inc dst+1
        dex
        bne @clear

@paint: jsr rand
        sta sheet,x
        jsr rand
        sta sheet+$100,x
        jsr rand
        sta sheet+$200,x
        inx
        bne @paint

        lda #BLITS
        sta left
@next:  jsr rand
        and #7
        sta mode
        jsr rand
        and #MAX_WIDTH - 1
        sta width
        inc width
        jsr rand
        and #31
        sta height
        inc height
        jsr rand
        and #15
        sta column
        jsr rand
        and #63
        sta line
        jsr rand
        sta src
        lda #>sheet
        sta src+1
        jsr blit
        dec left
        bne @next

        ldy #0
        sty src
        lda #>bitmap
        sta src+1
        ldx #>(PITCH * LINES)
@sum:   lda (src),y
        jsr mix
        iny
        bne @sum
        inc src+1
        dex
        bne @sum
        jmp finish

blit:   ldx mode
        lda opcodes,x
        cmp row+2
        beq @end                ; still set from the last blit
        .repeat MAX_WIDTH, i
        sta row + i * STEP + 2
        .endrepeat
@end:   ldx width
        ldy offsets,x
        lda row,y
        pha
        lda #OP_RTS
        sta row,y

        ldx line
@line:  lda line_low,x
        ora column
        sta dst
        lda line_high,x
        sta dst+1
        ldy #0
        jsr row
        lda src
        clc
        adc #MAX_WIDTH
        sta src
        bcc @same
        inc src+1
@same:  inx
        dec height
        bne @line

        ldx width
        ldy offsets,x
        pla
        sta row,y
        rts

row:    .repeat MAX_WIDTH
        lda (src),y
        ora (dst),y
        sta (dst),y
        iny
        .endrepeat
STEP = (* - row) / MAX_WIDTH
        rts

        .rodata
opcodes:
        .byte OP_CMP, OP_AND, OP_AND, OP_ORA, OP_ORA, OP_EOR, OP_EOR, OP_EOR
offsets:
        .repeat MAX_WIDTH + 1, i
        .byte i * STEP
        .endrepeat
line_low:
        .repeat LINES, i
        .byte <(bitmap + i * PITCH)
        .endrepeat
line_high:
        .repeat LINES, i
        .byte >(bitmap + i * PITCH)
        .endrepeat
_expected:
        .word $EEFC, $0E2F, $82C3, $6D4B, $4095, $9432, $7343, $2EE0
        .word $3C70, $5666, $E581, $3EEF, $14D9, $4F56, $5D74, $5A96
