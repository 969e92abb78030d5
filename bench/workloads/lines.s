; Draws on a 256x128 bitmap with routines that rewrite themselves for each shape.
;
;   line   one Bresenham loop for all eight octants: its steps are patched to
;          INX, DEX, INY or DEY, its pen to ORA or EOR, and a branch offset
;          decides between solid and dashed
;   bar    an unrolled fill, entered part of the way in by a patched branch
;   invert an unrolled loop, cut short by an RTS planted in it and then removed
;   shade  a ramp added or subtracted, by patching CLC/ADC to SEC/SBC

        .import   rand, mix, finish
        .export   _round, _expected

bitmap  = $2000                 ; 32 columns, each 8 pixels wide
HEIGHT  = 128
PAGES   = 16
SHAPES  = 128
LONGEST = 32                    ; rows in the unrolled routines

OP_ORA_INDIRECT_Y = $11
OP_EOR_INDIRECT_Y = $51
OP_LDA_INDIRECT_Y = $B1
OP_ADC_ZERO_PAGE  = $65
OP_SBC_ZERO_PAGE  = $E5
OP_CLC = $18
OP_SEC = $38
OP_RTS = $60
OP_INX = $E8
OP_DEX = $CA
OP_INY = $C8
OP_DEY = $88

        .zeropage
column: .res 2
from_x: .res 1
from_y: .res 1
to_x:   .res 1
to_y:   .res 1
wide:   .res 1
tall:   .res 1
error:  .res 1
pixels: .res 1
dashes: .res 1
style:  .res 1
ramp:   .res 1
shapes: .res 1

        .code
_round: lda #>bitmap
        sta @wipe+2
        ldx #PAGES
        lda #0
        tay
@wipe:  sta bitmap,y
        iny
        bne @wipe
        inc @wipe+2
        dex
        bne @wipe

        sta to_x
        sta to_y
        lda #SHAPES
        sta shapes
@shape: lda to_x
        sta from_x
        lda to_y
        sta from_y
        jsr rand
        sta to_x
        jsr rand
        and #HEIGHT - 1
        sta to_y
        jsr rand
        sta style
        jsr line
        jsr pick_place
        jsr bar
        jsr pick_place
        jsr invert
        jsr pick_place
        jsr shade
        dec shapes
        bne @shape

        lda #>bitmap
        sta @fold+2
        ldx #PAGES
        ldy #0
@fold:  lda bitmap,y
        jsr mix
        iny
        bne @fold
        inc @fold+2
        dex
        bne @fold
        jmp finish

; Picks a column, a row in Y, and in A a number of rows less one.
pick_place:
        jsr rand
        tax
        lda column_lo,x
        sta column
        lda column_hi,x
        sta column+1
        jsr rand
        and #63
        tay
        jsr rand
        and #LONGEST - 1
        rts

; Bit 7 of style picks the EOR pen, and bit 6 dashes.
line:   ldx #OP_ORA_INDIRECT_Y
        ldy #0
        bit style
        bpl @ink
        ldx #OP_EOR_INDIRECT_Y
@ink:   bvc @solid
        ldy #@step - @plot
@solid: stx @pen
        sty @gap+1

        ldx #OP_INX
        sec
        lda to_x
        sbc from_x
        bcs @right
        ldx #OP_DEX
        eor #$FF
        adc #1
@right: sta wide
        ldy #OP_INY
        sec
        lda to_y
        sbc from_y
        bcs @down
        ldy #OP_DEY
        eor #$FF
        adc #1
@down:  sta tall

        cmp wide
        bcs @steep
        stx @major
        sty @minor
        sta @rise+1
        lda wide
        bcc @start
@steep: sty @major
        stx @minor
        ldx wide
        stx @rise+1
@start: sta @run+1
        sta pixels
        inc pixels
        lsr a
        sta error
        lda #%11100100
        sta dashes
        ldx from_x
        ldy from_y

@pixel: lda dashes
        cmp #$80
        rol dashes
@gap:   bcc @plot
@plot:  lda column_lo,x
        sta column
        lda column_hi,x
        sta column+1
        lda pixel_mask,x
@pen:   ora (column),y
        sta (column),y
@step:  sec
        lda error
@rise:  sbc #0
        bcs @level
@run:   adc #0
@minor: iny
@level: sta error
@major: inx
        dec pixels
        bne @pixel
        rts

; Fills A + 1 rows with style.
bar:    eor #LONGEST - 1
        sta @enter+1
        asl a
        adc @enter+1            ; three bytes of code a row
        sta @enter+1
        lda style
@enter: bcc @rows
@rows:  .repeat LONGEST
        sta (column),y
        iny
        .endrepeat
        rts

; Inverts A rows.
invert: tax
        lda row_offset,x
        tax
        lda #OP_RTS
        sta @rows,x
        jsr @rows
        lda #OP_LDA_INDIRECT_Y
        sta @rows,x
        rts
@rows:  .repeat LONGEST
        lda (column),y
        eor #$FF
        sta (column),y
        iny
        .endrepeat

; Adds A + 1, A, ... 1 to as many rows, or subtracts them if style is odd.
shade:  sta ramp
        inc ramp
        lda style
        lsr a
        lda #OP_CLC
        ldx #OP_ADC_ZERO_PAGE
        bcc @patch
        lda #OP_SEC
        ldx #OP_SBC_ZERO_PAGE
@patch: sta @carry
        stx @apply
@row:   lda (column),y
@carry: clc
@apply: adc ramp
        sta (column),y
        iny
        dec ramp
        bne @row
        rts

        .rodata
column_lo:
        .repeat 256, across
        .byte <(bitmap + across / 8 * HEIGHT)
        .endrepeat
column_hi:
        .repeat 256, across
        .byte >(bitmap + across / 8 * HEIGHT)
        .endrepeat
pixel_mask:
        .repeat 256, across
        .byte $80 >> (across & 7)
        .endrepeat
row_offset:                     ; invert has seven bytes of code a row
        .repeat LONGEST, row
        .byte 7 * row
        .endrepeat
_expected:
        .word $C9EB, $7FEC, $1A6A, $32BB, $48F2, $609C, $46B7, $E4C6
        .word $316B, $9634, $1A64, $E0CD, $C1BB, $3EEF, $D379, $9651
