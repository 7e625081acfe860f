/* A number takes seven bits a byte, lowest first, and keys are written as differences. */
#include "cli/player/pack.h"

#include <math.h>

/* Milliseconds and sampled frames are whole numbers of this. */
#define TIME_UNIT (SEQ_SECOND / 6000)
#define FINEST_POWER (-4)
/* Differences between whole numbers up to this size are exact in JavaScript. */
#define MOST_UNITS 1e15

void pack_finish(page_packer *packer)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char text[sizeof packer->bytes / 3 * 4];
    size_t size = 0;
    while (packer->count % 3 != 0)
        packer->bytes[packer->count++] = 0;
    for (const unsigned char *at = packer->bytes; at < packer->bytes + packer->count; at += 3) {
        int bits = at[0] << 16 | at[1] << 8 | at[2];
        for (int shift = 18; shift >= 0; shift -= 6)
            text[size++] = digits[bits >> shift & 63];
    }
    fwrite(text, 1, size, packer->file);
    packer->count = 0;
}

static void pack_byte(page_packer *packer, unsigned char byte)
{
    if (packer->count == sizeof packer->bytes)
        pack_finish(packer);
    packer->bytes[packer->count++] = byte;
}

void pack_count(page_packer *packer, uint64_t count)
{
    for (; count >= 128; count >>= 7)
        pack_byte(packer, (unsigned char)(count | 128));
    pack_byte(packer, (unsigned char)count);
}

void pack_signed(page_packer *packer, int64_t number)
{
    pack_count(packer, number < 0 ? 2 * (uint64_t)-number - 1 : 2 * (uint64_t)number);
}

void pack_time(page_packer *packer, seq_time time)
{
    pack_count(packer, (uint64_t)(time % TIME_UNIT == 0 ? time / TIME_UNIT * 2 : time * 2 + 1));
}

void pack_text(page_packer *packer, const char *text, size_t size)
{
    pack_count(packer, size);
    for (size_t i = 0; i < size; i++)
        pack_byte(packer, (unsigned char)text[i]);
}

void pack_keys(page_packer *packer, key_array keys, int parts)
{
    int power = FINEST_POWER;
    double scale = pow(10, -FINEST_POWER);
    for (size_t i = 0; i < keys.count; i++)
        for (int part = 0; part < parts; part++)
            while (fabsf(keys.at[i].value[part]) * scale > MOST_UNITS)
                scale = pow(10, -++power);
    pack_count(packer, keys.count);
    pack_signed(packer, power);
    int64_t last[KEY_PARTS] = {0};
    for (size_t i = 0; i < keys.count; i++) {
        pack_time(packer, keys.at[i].time - (i > 0 ? keys.at[i - 1].time : 0));
        for (int part = 0; part < parts; part++) {
            int64_t units = llrint(keys.at[i].value[part] * scale);
            pack_signed(packer, units - last[part]);
            last[part] = units;
        }
    }
}
