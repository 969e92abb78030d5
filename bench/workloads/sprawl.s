; A large program with no hot spot, like the rules of a big game: scenes call
; rules, which test and change shared variables and call helpers. The assembler
; makes it up from a seed, and models/sprawl.py draws the same numbers.

        .import   rand, mix, finish
        .export   _round, _expected

SCENES           = 48
RULES_PER_SCENE  = 8
STEPS_PER_RULE   = 5
HELPERS          = 128
STEPS_PER_HELPER = 3
TABLES           = 16
TABLE_SIZE       = 64
VARIABLES        = 96
VISITS           = 240

PLAIN_KINDS = 10                ; the kinds of step that call nothing
ALL_KINDS   = 12

world = $7000                   ; one page

        .zeropage
vars:   .res VARIABLES
record: .res 2
vector: .res 2
left:   .res 1

seed .set 6502

; Small enough for an assembler with 32-bit numbers.
.macro  draw name, limit
        seed .set seed * 16807 .mod 65537
        name .set seed .mod (limit)
.endmacro

.macro  step kinds
        .local again, other, done
        draw kind, kinds
        draw first, VARIABLES
        draw second, VARIABLES
        draw value, 256
        draw place, 252
    .if kind = 0
        lda vars+first
        clc
        adc world+place
        sta vars+second
    .elseif kind = 1
        lda vars+first
        clc
        adc #value
        sta vars+first
        bcc done
        inc vars+second
    .elseif kind = 2
        lda vars+first
        cmp #value
        bcc done
        eor world+place
        sta world+place
    .elseif kind = 3
        lda vars+first
        and #TABLE_SIZE - 1
        tax
        lda tables + (value .mod TABLES) * TABLE_SIZE,x
        eor vars+second
        sta vars+second
    .elseif kind = 4
        ldx vars+first
        lda world,x
        sec
        sbc vars+second
        sta world,x
    .elseif kind = 5
        bit vars+first
        bmi other
        inc world+place
        jmp done
other:  dec vars+second
    .elseif kind = 6
        lda world+place
        asl a
        rol vars+first
        eor vars+second
        sta vars+second
    .elseif kind = 7
        ldy vars+first
        lda (record),y
        eor #value
        sta vars+second
    .elseif kind = 8
        ldx #1 + value .mod 3
        lda vars+first
again:  eor world+place,x
        dex
        bpl again
        sta vars+second
    .elseif kind = 9
        lda world+place
        sec
        sbc vars+first
        bcs other
        eor #$FF
other:  sta vars+second
    .elseif kind = 10
        lda vars+first
        and #1 << (value & 7)
        beq done
        jsr .ident(.sprintf("helper%d", place .mod HELPERS))
    .else
        lda #value
        sta vars+first
        jsr .ident(.sprintf("helper%d", place .mod HELPERS))
    .endif
done:
.endmacro

        .code
_round: ldx #0
@world: jsr rand
        sta world,x
        inx
        bne @world
@vars:  jsr rand
        sta vars,x
        inx
        cpx #VARIABLES
        bne @vars
        lda #<world
        sta record
        lda #>world
        sta record+1

        lda #VISITS
        sta left
@pick:  jsr rand
        and #63
        cmp #SCENES
        bcs @pick
        jsr visit
        dec left
        bne @pick

        ldx #0
@sum:   lda world,x
        jsr mix
        inx
        bne @sum
@more:  lda vars,x
        jsr mix
        inx
        cpx #VARIABLES
        bne @more
        jmp finish

visit:  asl a
        tax
        lda scenes,x
        sta vector
        lda scenes+1,x
        sta vector+1
        jmp (vector)

.repeat HELPERS, helper
.ident(.sprintf("helper%d", helper)):
    .repeat STEPS_PER_HELPER
        step PLAIN_KINDS
    .endrepeat
        rts
.endrepeat

.repeat SCENES, scene
.ident(.sprintf("scene%d", scene)):
    .repeat RULES_PER_SCENE, rule
        jsr .ident(.sprintf("rule%d_%d", scene, rule))
    .endrepeat
        rts
    .repeat RULES_PER_SCENE, rule
.ident(.sprintf("rule%d_%d", scene, rule)):
        .repeat STEPS_PER_RULE
        step ALL_KINDS
        .endrepeat
        rts
    .endrepeat
.endrepeat

        .rodata
scenes: .repeat SCENES, scene
        .addr .ident(.sprintf("scene%d", scene))
        .endrepeat
tables: .repeat TABLES * TABLE_SIZE
        draw value, 256
        .byte value
        .endrepeat
_expected:
        .word $A95B, $899D, $4EC8, $3B2D, $9813, $1D24, $2EE2, $DF2F
        .word $BFF9, $54C7, $FB0E, $AD4E, $1A3C, $844A, $A1E6, $A11E
