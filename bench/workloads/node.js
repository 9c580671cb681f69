// Times functions from a cold start. Prints a line for each: its name, then nanoseconds.
const crypto = require("crypto"), fs = require("fs"), zlib = require("zlib");
const rows = Array.from({length: 60}, (_, i) => ({id: i * 7919 % 101, name: `row ${i}`}));
const text = JSON.stringify(rows);
const fibonacci = n => n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
const workloads = {
    parse: () => JSON.parse(text),
    stringify: () => JSON.stringify(rows),
    sort: () => [...rows].sort((a, b) => a.id - b.id),
    regex: () => text.replace(/\d+/g, digits => digits.length),
    map: () => new Map(rows.map(row => [row.name, {...row}])),
    recursion: () => fibonacci(14),
    hash: () => crypto.createHash("sha256").update(text).digest("hex"),
    deflate: () => zlib.deflateSync(text),
    read: () => fs.readFileSync(__filename, "utf8"),
    loop: () => { let sum = 0; for (const c of text) sum += c.charCodeAt(0); return sum; },
};
for (const [name, work] of Object.entries(workloads)) {
    const times = new Float64Array(3000);
    for (let i = 0; i < times.length; i++) {
        const start = process.hrtime.bigint();
        globalThis.kept = work();
        times[i] = Number(process.hrtime.bigint() - start);
    }
    console.log(name, times.join(" "));
}
