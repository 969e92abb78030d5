; The frame loop of a shoot-'em-up. Objects live in parallel tables indexed by X
; and their states are dispatched by pushing an address and returning to it.
; Every frame moves them, tests their boxes for collisions, sorts them by height
; as a sprite multiplexer needs, and writes the sprite list.

        .import   rand, mix, finish
        .export   _round, _expected

SHOTS   = 8                     ; the first slots; enemies take the others
OBJECTS = 32
FRAMES  = 128
TOP     = 16
FLOOR   = 224
SHIP_Y  = 208
HIDDEN  = $FF                   ; the height of a free slot, which sorts last
SIZE    = 12

; The handlers and the states, in the same order.
.define HANDLERS idle-1, explode-1, fly-1, fall-1, drift-1, chase-1
.enum
        FREE
        EXPLODING
        SHOT
        BONUS
        DRIFTER                 ; from here on, shots hit
        CHASER
.endenum

.ifdef NROM
sprites = $0200                 ; y, tile, colour, x
.else
sprites = $2000
.endif

        .bss
state:  .res OBJECTS
x_sub:  .res OBJECTS
x_pos:  .res OBJECTS
y_sub:  .res OBJECTS
y_pos:  .res OBJECTS
x_vel:  .res OBJECTS            ; signed, in 64ths of a pixel
y_vel:  .res OBJECTS
timer:  .res OBJECTS
health: .res OBJECTS

        .zeropage
order:  .res OBJECTS
frame:  .res 1
ship_x: .res 1
stick:  .res 1
score:  .res 2
damage: .res 1
box_x:  .res 1
box_y:  .res 1
whole:  .res 1
slot:   .res 1

        .code
_round: ldx #OBJECTS - 1
@reset: jsr release
        sta x_pos,x
        txa
        sta order,x
        dex
        bpl @reset
        lda #0
        sta frame
        sta score
        sta score+1
        sta damage
        lda #128
        sta ship_x

@frame: jsr steer
        ldx #OBJECTS - 1
@think: jsr dispatch
        dex
        bpl @think
        jsr hit_enemies
        jsr hit_ship
        jsr sort
        jsr draw
        inc frame
        lda frame
        cmp #FRAMES
        bne @frame

        lda score
        jsr mix
        lda score+1
        jsr mix
        lda damage
        jsr mix
        jmp finish

; The stick changes every eighth frame: bit 7 is left, bit 6 right.
steer:  lda frame
        and #7
        bne @held
        jsr rand
        sta stick
@held:  lda ship_x
        bit stick
        bpl @right
        cmp #16
        bcc @right
        sbc #3
@right: bit stick
        bvc @moved
        cmp #240
        bcs @moved
        adc #3
@moved: sta ship_x

        lda frame
        and #3
        bne @done
        ldx #SHOTS - 1
@find:  lda state,x
        beq @fire
        dex
        bpl @find
@done:  rts
@fire:  lda #SHOT
        sta state,x
        lda ship_x
        sta x_pos,x
        lda #SHIP_Y
        sta y_pos,x
        rts

dispatch:
        ldy state,x
        lda handler_hi,y
        pha
        lda handler_lo,y
        pha
        rts

idle:   cpx #SHOTS
        bcc @done
        jsr rand
        cmp #32
        bcs @done
        and #3
        tay
        lda kind_state,y
        sta state,x
        lda kind_health,y
        sta health,x
        lda kind_speed,y
        sta y_vel,x
        jsr rand
        sta x_pos,x
        jsr rand
        sta x_vel,x
        lda #TOP
        sta y_pos,x
        lda #0
        sta x_sub,x
        sta y_sub,x
@done:  rts

explode:
        dec timer,x
        bne @done
        jsr rand
        bmi release
        lda #BONUS
        sta state,x
        lda #0
        sta x_vel,x
        sta y_vel,x
@done:  rts

fly:    sec
        lda y_pos,x
        sbc #6
        sta y_pos,x
        cmp #TOP
        bcc release
        rts

; Frees slot X. Returns 0.
release:
        lda #HIDDEN
        sta y_pos,x
        lda #FREE
        sta state,x
        rts

fall:   lda y_vel,x
        cmp #120
        bcs move
        adc #6
        sta y_vel,x
        bne move

drift:  lda x_pos,x
        cmp #16
        bcc @left
        cmp #240
        bcc move
        lda x_vel,x
        bmi move
        bpl @turn
@left:  lda x_vel,x
        bpl move
@turn:  eor #$FF
        sta x_vel,x
        jmp move

chase:  lda x_pos,x
        cmp ship_x
        lda x_vel,x
        bcs @left
        adc #5
        bvc @steer
        bvs move
@left:  sbc #5
        bvs move
@steer: sta x_vel,x

move:   lda x_vel,x
        jsr scale
        adc x_sub,x
        sta x_sub,x
        lda whole
        adc x_pos,x
        sta x_pos,x
        lda y_vel,x
        jsr scale
        adc y_sub,x
        sta y_sub,x
        lda whole
        adc y_pos,x
        sta y_pos,x
        cmp #FLOOR
        bcs release
        rts

; Turns the speed in A into whole pixels and, in A, 256ths. Clears the carry.
scale:  ldy #0
        asl a
        bcc @ahead
        dey
@ahead: sty whole
        asl a
        rol whole
        clc
        rts

; Carry clear if object X overlaps the box.
overlaps:
        sec
        lda y_pos,x
        sbc box_y
        clc
        adc #SIZE - 1
        cmp #2 * SIZE - 1
        bcs @done
        sec
        lda x_pos,x
        sbc box_x
        clc
        adc #SIZE - 1
        cmp #2 * SIZE - 1
@done:  rts

hit_enemies:
        ldy #SHOTS - 1
@shot:  lda state,y
        beq @next
        lda x_pos,y
        sta box_x
        lda y_pos,y
        sta box_y
        ldx #OBJECTS - 1
@enemy: lda state,x
        cmp #DRIFTER
        bcc @miss
        jsr overlaps
        bcc @hit
@miss:  dex
        cpx #SHOTS
        bcs @enemy
        bcc @next
@hit:   dec health,x
        bne @spent
        jsr blow_up
        lda #25
        jsr award
@spent: tya
        tax
        jsr release
@next:  dey
        bpl @shot
        rts

hit_ship:
        lda ship_x
        sta box_x
        lda #SHIP_Y
        sta box_y
        ldx #OBJECTS - 1
@thing: lda state,x
        cmp #BONUS
        bcc @next
        jsr overlaps
        bcs @next
        lda state,x
        cmp #BONUS
        beq @bonus
        inc damage
        jsr blow_up
        bne @next
@bonus: jsr release
        lda #100
        jsr award
@next:  dex
        cpx #SHOTS
        bcs @thing
        rts

blow_up:
        lda #EXPLODING
        sta state,x
        lda #10
        sta timer,x
        rts

award:  clc
        adc score
        sta score
        bcc @done
        inc score+1
@done:  rts

; An insertion sort, since the last frame's order is nearly right.
sort:   ldx #0
@pair:  ldy order+1,x
        lda y_pos,y
        ldy order,x
        cmp y_pos,y
        bcs @next
        stx slot
@sink:  lda order+1,x
        sta order,x
        sty order+1,x
        dex
        bmi @sunk
        tay
        lda y_pos,y
        ldy order,x
        cmp y_pos,y
        bcc @sink
@sunk:  ldx slot
@next:  inx
        cpx #OBJECTS - 1
        bne @pair
        rts

; Writes the sprite list, and folds it into the checksum every eighth frame.
draw:   ldy #0
        sty slot
@next:  ldx slot
        lda order,x
        tax
        lda state,x
        beq @end
        asl a
        asl a
        sta whole
        lda frame
        lsr a
        lsr a
        and #3
        ora whole
        sta sprites+1,y
        lda y_pos,x
        sta sprites,y
        txa
        and #7
        sta sprites+2,y
        lda x_pos,x
        sta sprites+3,y
        iny
        iny
        iny
        iny
        inc slot
        cpy #4 * OBJECTS
        bne @next
@end:   lda frame
        and #7
        bne @done
        tya
        beq @done
@fold:  lda sprites-1,y
        jsr mix
        dey
        bne @fold
@done:  rts

        .rodata
handler_lo:  .lobytes HANDLERS
handler_hi:  .hibytes HANDLERS
kind_state:  .byte DRIFTER, DRIFTER, CHASER, CHASER
kind_health: .byte 1, 3, 1, 2
kind_speed:  .byte 127, 70, 120, 90
_expected:
        .word $B46A, $79DD, $9019, $A397, $6539, $B148, $2D20, $A318
        .word $CD47, $4A35, $5D70, $A7BF, $4B11, $A179, $CDA6, $8ED0
