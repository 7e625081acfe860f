/* Keeps a reading only where the pace or the duration changes. */
#include "cli/player/meters.h"

#include <math.h>
#include <stdlib.h>

/* In flicks: a scaled clock rounds its readings. */
#define ROUNDING 8

static bool lies_between(const meter_reading *first, const meter_reading *middle,
                         const meter_reading *last)
{
    double share = (double)(middle->time - first->time) / (double)(last->time - first->time);
    double expected = share * (double)(last->elapsed - first->elapsed);
    return first->duration == middle->duration && middle->duration == last->duration &&
           first->is_replaced == last->is_replaced &&
           fabs((double)(middle->elapsed - first->elapsed) - expected) <= ROUNDING;
}

void meter_read(meter_log *log, open_meter *meter, meter_reading reading)
{
    if (!meter->number)
        meter->number = ++log->count;
    reading.meter = meter->number;
    if (meter->taken == 0 ||
        (meter->taken > 1 && !lies_between(&meter->kept, &meter->latest, &reading))) {
        meter->kept = meter->taken == 0 ? reading : meter->latest;
        array_push(log->readings, meter->kept);
    }
    meter->latest = reading;
    meter->taken++;
}

void meter_close(meter_log *log, open_meter *meter)
{
    if (meter->taken > 1)
        array_push(log->readings, meter->latest);
    *meter = (open_meter){0};
}

static int compare_readings(const void *a, const void *b)
{
    const meter_reading *first = a;
    const meter_reading *second = b;
    if (first->meter != second->meter)
        return first->meter < second->meter ? -1 : 1;
    return (first->time > second->time) - (first->time < second->time);
}

void meters_sort(meter_log *log)
{
    if (log->readings.count > 0)
        qsort(log->readings.at, log->readings.count, sizeof(meter_reading), compare_readings);
}

static size_t first_reading(const meter_log *log, uint32_t number)
{
    size_t first = 0;
    for (size_t end = log->readings.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (log->readings.at[middle].meter < number)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

const meter_reading *meter_readings(const meter_log *log, uint32_t number, size_t *count)
{
    size_t first = first_reading(log, number);
    *count = first_reading(log, number + 1) - first;
    return *count > 0 ? &log->readings.at[first] : NULL;
}
