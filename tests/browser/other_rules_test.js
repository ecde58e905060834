// The page for races that have no original.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, it } from "node:test";
import { browser, podcheck, read, scratch, withPage } from "./support.js";

after(() => browser.close());

/**
 * @param {string} name
 * @param {string[]} lines
 * @returns {string} Its path.
 */
function writeRace(name, ...lines) {
    const path = join(scratch, `${name}.race`);
    writeFileSync(path, ["[race]", "format = 1", ...lines, ""].join("\n"));
    return path;
}

describe("a race under another rule set", () => {
    const road = ["rules = ram", "steps = 150", "[track]", "closed = no", "[car 0]", "position = 20 0 0.6"];
    const car = [...road, "driver = none", "speed = 20"];
    const [mined, clear, whatIf] = ["mined", "clear", "what-if"].map((name) => join(scratch, `${name}.html`));
    const props = ["[prop a]", "kind = mine", "along = 30", "[prop b]", "kind = oil", "along = 22"];
    podcheck(0, "report", writeRace("mined", ...car, ...props), "-o", mined);
    podcheck(0, "report", writeRace("clear", ...car), "-o", clear);
    podcheck(0, "report", "traces/pile-up.podtrace", "--rules", "ram", "-o", whatIf);

    it("says that it has no original, in place of a verdict", () =>
        withPage(whatIf, "", async (page) => {
            assert.equal(await read(page, "h1"), "Rules: ram no original, so nothing is verified");
            assert.match(await read(page, "#caveats"), /what-if/);
        }));

    it("shows the set's events, health and words", () =>
        withPage(mined, "", async (page) => {
            const bar = page.locator("#parts .gauge > div").first();
            assert.equal(await bar.getAttribute("style"), "width: 100%;");
            await page.getByLabel("Next harm").click();
            assert.match(await read(page, "#happening"), /Harm \d+\.\d\d \(step \d+, car 0\)/);
            assert.notEqual(await bar.getAttribute("style"), "width: 100%;");
            assert.match(await read(page, "#lanes"), /Spent 1/);
            assert.match(await read(page, "#field"), /^ram\./);
            assert.match((await page.locator("#words tbody tr:visible").first().textContent()) ?? "", /^ram\./);
        }));

    it("draws the props", async () => {
        const pictures = new Set();
        for (const file of [mined, clear, clear]) {
            await withPage(file, "", async (page) => {
                await page.locator("#view").evaluate((view) => view.setAttribute("style", "height: 400px"));
                pictures.add(await read(page, "#view"));
            });
        }
        assert.equal(pictures.size, 2);
    });
});
