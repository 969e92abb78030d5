/* Compiled C of the everyday kind: a shop's stock book. It writes orders as lines
** of text, parses them again, applies them to a hash table of records with 32-bit
** sums of money, and prints a sorted report into the checksum.
** It also compiles for the host, where -DHOST prints the table of checksums.
*/
#include <ctype.h>
#include <stdint.h>
#include <string.h>

#define ORDERS 22
#define MAX_ITEMS 16
#define BUCKETS 8
#define NAME_SIZE 14
#define COUNT(array) (sizeof array / sizeof array[0])

enum Verb { BUY, SELL, PRICE, RETURN, DROP, AUDIT, VERBS };
enum Token { END, WORD, NUMBER, MONEY, DATE, AT };
enum Outcome { DONE, BAD_SYNTAX, UNKNOWN_ITEM, TOO_FEW, BOOK_FULL, OUTCOMES };

struct Date {
    uint16_t year;
    uint8_t month, day;
};

struct Order {
    struct Date date;
    uint8_t verb;
    char name[NAME_SIZE];
    uint16_t quantity;
    int32_t cents;
};

struct Item {
    struct Item *next;
    char name[NAME_SIZE];
    uint16_t quantity;
    int32_t price, cost, profit, last_day;
};

struct Scanner {
    const char *at;
    char word[NAME_SIZE];
    int32_t value;
    struct Date date;
};

static const char *const verbs[VERBS] = {"buy", "sell", "price", "return", "drop", "audit"};
static const char *const metals[] = {"Brass", "steel", "ZINC"};
static const char *const parts[] = {"bolt", "Washer", "hinge"};
static const char *const outcomes[OUTCOMES] = {"done", "bad syntax", "unknown item", "too few", "book full"};
static const uint16_t days_before[12] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};

static struct Item pool[MAX_ITEMS];
static struct Item *buckets[BUCKETS];
static struct Item *spare;
static int32_t cash;
static uint32_t noise;
static uint16_t checksum;
static char line[96];
static char *cursor;

static uint16_t below(uint16_t limit)
{
    noise ^= noise << 13;
    noise ^= noise >> 17;
    noise ^= noise << 5;
    return (uint16_t)(noise >> 8) % limit;
}

static void put_text(const char *text)
{
    while (*text) *cursor++ = *text++;
    *cursor = 0;
}

static void put_char(char c)
{
    *cursor++ = c;
    *cursor = 0;
}

/* By subtraction, since a long division for each digit would be slow. */
static void put_number(uint32_t value, uint8_t width)
{
    static const uint32_t powers[] = {1, 10, 100, 1000, 10000, 100000UL, 1000000UL, 10000000UL};
    uint32_t power;
    char digit;
    while (width < COUNT(powers) && value >= powers[width]) ++width;
    while (width) {
        --width;
        power = powers[width];
        for (digit = '0'; value >= power; ++digit) value -= power;
        put_char(digit);
    }
}

static void put_money(int32_t cents)
{
    if (cents < 0) {
        put_char('-');
        cents = -cents;
    }
    put_char('$');
    put_number((uint32_t)cents / 100, 1);
    put_char('.');
    put_number((uint32_t)cents % 100, 2);
}

static void put_column(const char *text, uint8_t width)
{
    uint8_t length = (uint8_t)strlen(text);
    put_text(text);
    for (; length < width; ++length) put_char(' ');
}

static void print_line(void)
{
    const char *c;
    for (c = line; *c; ++c) checksum = (uint16_t)((checksum << 5) + checksum + (uint8_t)*c);
    cursor = line;
}

static void write_order(uint8_t serial)
{
    static const uint8_t choices[] = {BUY, BUY, BUY, SELL, SELL, SELL, PRICE, RETURN, DROP, AUDIT};
    uint8_t verb = serial < 5 ? BUY : choices[below(COUNT(choices))];
    cursor = line;
    put_number(1984 + serial / 4, 4);
    put_char('/');
    put_number(1 + below(12), 2);
    put_char('/');
    put_number(1 + below(28), 2);
    put_char(' ');
    put_text(verbs[verb]);
    if (verb == AUDIT) return;
    put_char(' ');
    put_text(metals[below(COUNT(metals))]);
    put_char('_');
    put_text(parts[below(COUNT(parts))]);
    switch (verb) {
    case BUY:
    case SELL:
    case RETURN:
        put_char(' ');
        put_number(1 + below(verb == BUY ? 900 : 300), 1);
        if (verb != BUY) break;
        /* fall through */
    case PRICE:
        put_text(below(16) ? " @ " : " ? ");
        put_money(5 + below(20000));
        break;
    }
}

static int32_t scan_digits(struct Scanner *scanner)
{
    int32_t value = 0;
    while (isdigit(*scanner->at)) {
        value = value * 10 + (*scanner->at - '0');
        ++scanner->at;
    }
    return value;
}

static uint8_t scan(struct Scanner *scanner)
{
    uint8_t length = 0;
    while (*scanner->at == ' ') ++scanner->at;
    switch (*scanner->at) {
    case 0:
        return END;
    case '@':
        ++scanner->at;
        return AT;
    case '$':
        ++scanner->at;
        scanner->value = scan_digits(scanner) * 100;
        if (*scanner->at == '.') {
            ++scanner->at;
            scanner->value += scan_digits(scanner);
        }
        return MONEY;
    case '0': case '1': case '2': case '3': case '4':
    case '5': case '6': case '7': case '8': case '9':
        scanner->value = scan_digits(scanner);
        if (*scanner->at != '/') return NUMBER;
        scanner->date.year = (uint16_t)scanner->value;
        ++scanner->at;
        scanner->date.month = (uint8_t)scan_digits(scanner);
        ++scanner->at;
        scanner->date.day = (uint8_t)scan_digits(scanner);
        return DATE;
    default:
        while ((isalpha(*scanner->at) || *scanner->at == '_') && length < NAME_SIZE - 1) {
            scanner->word[length] = (char)tolower(*scanner->at);
            ++length;
            ++scanner->at;
        }
        scanner->word[length] = 0;
        return WORD;
    }
}

static uint8_t parse_order(struct Order *order)
{
    struct Scanner scanner;
    uint8_t token;
    memset(order, 0, sizeof *order);
    scanner.at = line;
    if (scan(&scanner) != DATE) return 0;
    memcpy(&order->date, &scanner.date, sizeof order->date);
    if (scan(&scanner) != WORD) return 0;
    while (strcmp(verbs[order->verb], scanner.word) != 0) {
        if (++order->verb == VERBS) return 0;
    }
    while ((token = scan(&scanner)) != END) {
        switch (token) {
        case WORD:
            if (order->name[0]) return 0;
            strcpy(order->name, scanner.word);
            break;
        case NUMBER:
            order->quantity = (uint16_t)scanner.value;
            break;
        case AT:
            if (scan(&scanner) != MONEY) return 0;
            order->cents = scanner.value;
            break;
        default:
            return 0;
        }
    }
    return 1;
}

static int32_t day_number(const struct Date *date)
{
    uint16_t leap_years = date->month > 2 ? date->year : date->year - 1;
    return (int32_t)date->year * 365 + leap_years / 4 - leap_years / 100 + leap_years / 400
        + days_before[date->month - 1] + date->day;
}

/* The link that points to the named item, or the empty one that ends its chain. */
static struct Item **find(const char *name)
{
    struct Item **link;
    const char *c;
    uint16_t hash = 0;
    for (c = name; *c; ++c) hash = (uint16_t)(hash * 31u + (uint8_t)*c);
    link = &buckets[hash % BUCKETS];
    while (*link && strcmp((*link)->name, name) != 0) link = &(*link)->next;
    return link;
}

static int32_t stock_value(void)
{
    const struct Item *item;
    int32_t total = 0;
    uint8_t bucket;
    for (bucket = 0; bucket < BUCKETS; ++bucket) {
        for (item = buckets[bucket]; item; item = item->next) total += item->price * item->quantity;
    }
    return total;
}

static uint8_t apply(const struct Order *order)
{
    struct Item **link = find(order->name);
    struct Item *item = *link;
    int32_t amount, cost;

    if (order->verb == AUDIT) {
        put_money(cash + stock_value());
        return DONE;
    }
    if (!item) {
        if (order->verb != BUY) return UNKNOWN_ITEM;
        if (!spare) return BOOK_FULL;
        item = spare;
        spare = item->next;
        memset(item, 0, sizeof *item);
        strcpy(item->name, order->name);
        item->price = order->cents + order->cents / 4;
        *link = item;
    }
    switch (order->verb) {
    case BUY:
        amount = order->cents * order->quantity;
        item->quantity += order->quantity;
        item->cost += amount;
        cash -= amount;
        break;
    case SELL:
        if (item->quantity < order->quantity) return TOO_FEW;
        amount = item->price * order->quantity;
        if (order->quantity >= 100) amount -= amount / 20;
        cost = item->cost / item->quantity * order->quantity;
        item->quantity -= order->quantity;
        item->cost -= cost;
        item->profit += amount - cost;
        cash += amount;
        break;
    case PRICE:
        item->price = order->cents;
        break;
    case RETURN:
        amount = item->price * order->quantity;
        item->quantity += order->quantity;
        item->profit -= amount;
        cash -= amount;
        break;
    case DROP:
        *link = item->next;
        item->next = spare;
        spare = item;
        break;
    }
    amount = day_number(&order->date);
    if (amount > item->last_day) item->last_day = amount;
    return DONE;
}

static uint8_t ranks_above(const struct Item *one, const struct Item *other)
{
    if (one->profit != other->profit) return one->profit > other->profit;
    return strcmp(one->name, other->name) < 0;
}

static void report(void)
{
    static struct Item *ranked[MAX_ITEMS];
    struct Item *item;
    uint8_t bucket, rank, count = 0;
    for (bucket = 0; bucket < BUCKETS; ++bucket) {
        for (item = buckets[bucket]; item; item = item->next) {
            for (rank = count; rank && ranks_above(item, ranked[rank - 1]); --rank) ranked[rank] = ranked[rank - 1];
            ranked[rank] = item;
            ++count;
        }
    }
    for (rank = 0; rank < count; ++rank) {
        item = ranked[rank];
        put_column(item->name, NAME_SIZE);
        put_number(item->quantity, 4);
        put_char(' ');
        put_money(item->profit);
        put_text(" day ");
        put_number((uint32_t)item->last_day, 1);
        print_line();
    }
    put_money(cash);
    print_line();
}

uint16_t round(uint8_t variant)
{
    struct Order order;
    uint8_t i, parsed;

    memset(buckets, 0, sizeof buckets);
    spare = 0;
    for (i = 0; i < MAX_ITEMS; ++i) {
        pool[i].next = spare;
        spare = &pool[i];
    }
    cash = 5000000L;
    checksum = 0;
    noise = 0x2545F491UL + variant;

    for (i = 0; i < ORDERS; ++i) {
        write_order(i);
        parsed = parse_order(&order);
        put_text(": ");
        put_text(outcomes[parsed ? apply(&order) : BAD_SYNTAX]);
        print_line();
    }
    report();
    return checksum;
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
    0xE437, 0x9C2E, 0x5096, 0x176A, 0x88F0, 0xDD86, 0xC1BA, 0xD4EA,
    0x4879, 0x11E9, 0x609C, 0x1BAA, 0xA171, 0xD127, 0xD4A3, 0xF61A
};
