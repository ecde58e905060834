/* Rule 14: the display keeps its own damage record, which the physics never reads. */
#include "emu/standin/game/game.h"

enum {
    SHADES_PER_STAGE = 85
};

/* From 0 for a new part to 255 for a ruined one without health. */
static uint8_t shade(const Part *part, int32_t full_health)
{
    const fixed worn = ONE - clamp(over(part->health, full_health), 0, ONE);
    return (uint8_t)lesser(part->stage * SHADES_PER_STAGE + times(worn, SHADES_PER_STAGE), 255);
}

void display_update(void)
{
    for (int32_t i = 0; i < car_count; i++) {
        const Model *model = cars[i].model;
        for (int p = 0; p < PARTS; p++) {
            cars[i].display[p] = shade(model->parts[p], model->full_health);
        }
    }
}
