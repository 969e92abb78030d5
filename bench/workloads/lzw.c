/* Compiled C: makes up a text, packs it with LZW in codes of 9 to 11 bits, unpacks
** it again and takes the Adler-32 of both forms.
** It also compiles for the host, where -DHOST prints the table of checksums.
*/
#include <stdint.h>
#include <string.h>

#define TEXT_SIZE 2000
#define FIRST_CODE 256
#define MAX_CODES 1280
#define NONE 0
#define ADLER_BASE 65521UL

/* A string in the dictionary. Those that extend it by one letter form a list. */
struct node {
    uint16_t parent, child, sibling;
    uint8_t letter;
};

struct stream {
    uint8_t *at;
    uint32_t bits;
    uint8_t count;
};

static const char *const words[] = {
    "the ", "and ", "of ", "a ", "you ", "see ", "north ", "south ", "door ", "is ", "locked. ",
    "lamp ", "there ", "dark ", "cave ", "with ", "passage ", "leads ", "to ", "small ", "brass ",
    "key, ", "here. ", "troll ", "bridge ", "under ", "water ", "gold ", "in ", "an ", "old ", "room.\n"
};

static struct node nodes[MAX_CODES];
static uint8_t text[TEXT_SIZE];
static uint8_t packed[TEXT_SIZE * 11UL / 8 + 2];
static uint8_t unpacked[TEXT_SIZE];
static uint8_t spelling[128];

static void compose(uint32_t seed)
{
    uint8_t *out = text;
    const char *word = "";
    while (out != text + TEXT_SIZE) {
        if (*word == '\0') {
            seed = seed * 69069UL + 1;
            word = words[(uint8_t)(seed >> 24) & 31];
        }
        *out++ = *word++;
    }
}

static void start(struct stream *s)
{
    s->at = packed;
    s->bits = 0;
    s->count = 0;
}

static void put(struct stream *s, uint16_t code, uint8_t width)
{
    s->bits |= (uint32_t)code << s->count;
    s->count += width;
    while (s->count >= 8) {
        *s->at++ = (uint8_t)s->bits;
        s->bits >>= 8;
        s->count -= 8;
    }
}

static uint16_t get(struct stream *s, uint8_t width)
{
    uint16_t code;
    while (s->count < width) {
        s->bits |= (uint32_t)*s->at++ << s->count;
        s->count += 8;
    }
    code = (uint16_t)s->bits & ((1u << width) - 1);
    s->bits >>= width;
    s->count -= width;
    return code;
}

static uint8_t width_for(uint16_t codes)
{
    if (codes <= 512) return 9;
    return codes <= 1024 ? 10 : 11;
}

static uint16_t pack(void)
{
    struct stream out;
    const uint8_t *in = text;
    uint16_t code, codes = FIRST_CODE, prefix = *in++;

    start(&out);
    memset(nodes, 0, sizeof nodes);
    while (in != text + TEXT_SIZE) {
        uint8_t letter = *in++;
        code = nodes[prefix].child;
        while (code != NONE && nodes[code].letter != letter) code = nodes[code].sibling;
        if (code != NONE) {
            prefix = code;
            continue;
        }
        put(&out, prefix, width_for(codes));
        if (codes < MAX_CODES) {
            register struct node *added = &nodes[codes];
            added->letter = letter;
            added->sibling = nodes[prefix].child;
            nodes[prefix].child = codes++;
        }
        prefix = letter;
    }
    put(&out, prefix, width_for(codes));
    put(&out, 0, 7);
    return (uint16_t)(out.at - packed);
}

static uint8_t *spell(uint8_t *out, uint16_t code)
{
    uint8_t length = 0;
    while (code >= FIRST_CODE) {
        spelling[length++] = nodes[code].letter;
        code = nodes[code].parent;
    }
    *out++ = (uint8_t)code;
    while (length != 0) *out++ = spelling[--length];
    return out;
}

static void unpack(void)
{
    struct stream in;
    uint8_t *out = unpacked, *word;
    uint16_t code, codes = FIRST_CODE;
    struct node *open = 0; /* the entry that still lacks its last letter */

    start(&in);
    while (out < unpacked + TEXT_SIZE) {
        code = get(&in, width_for(codes));
        word = out;
        out = spell(out, code);
        if (open) open->letter = *word;
        open = 0;
        if (codes < MAX_CODES) {
            open = &nodes[codes++];
            open->parent = code;
            open->letter = *word; /* right if the very next code is this entry */
        }
    }
}

static uint16_t folded_adler(const uint8_t *data, uint16_t size)
{
    uint32_t a = 1, b = 0;
    while (size-- != 0) {
        a += *data++;
        b += a;
    }
    return (uint16_t)(a % ADLER_BASE ^ b % ADLER_BASE);
}

uint16_t round(uint8_t variant)
{
    uint16_t size;
    compose(variant * 0x01234567UL + 99);
    size = pack();
    unpack();
    if (memcmp(text, unpacked, TEXT_SIZE) != 0) return 0;
    return (uint16_t)(folded_adler(packed, size) + folded_adler(unpacked, TEXT_SIZE));
}

#ifdef HOST
#include <stdio.h>
int main(void)
{
    int v;
    for (v = 0; v < 16; ++v) printf("%u\n", (unsigned)round((uint8_t)v));
    return 0;
}
#endif

const uint16_t expected[16] = {
    0x0763, 0xF9BA, 0x542B, 0x1758, 0x2A33, 0x9DDB, 0x7058, 0x9DA0,
    0x55C3, 0x12ED, 0x3BA7, 0x7452, 0x8CA0, 0xDC9A, 0x9F78, 0xFE3C
};
