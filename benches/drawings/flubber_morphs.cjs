// flubber's inbetweens, for `cargo xtask bench morphs`. Each line read has two frames, and each line written those between.
const flubber = require("flubber");

const steps = Number(process.argv[2]);
const options = { string: false, maxSegmentLength: 10 };
const area = (ring) => ring.reduce((sum, [x, y], i) => sum + x * ring.at(i - 1)[1] - y * ring.at(i - 1)[0], 0) / 2;
const wound = (ring, sense) => (area(ring) * sense < 0 ? [...ring].reverse() : ring);

// flubber morphs single rings. So rims and holes go separately, each from the largest to the smallest.
function rimsAndHoles(frame) {
  const rings = frame.flat().filter((ring) => ring.length > 2);
  rings.sort((a, b) => Math.abs(area(b)) - Math.abs(area(a)));
  return [1, -1].map((sense) => rings.filter((ring) => area(ring) * area(rings[0]) * sense > 0));
}

function rimMorphs(from, to) {
  if (from.length === to.length) return flubber.interpolateAll(from, to, options);
  return from.length === 1 ? flubber.separate(from[0], to, options) : flubber.combine(from, to[0], options);
}

// A hole with no partner shrinks to its own middle.
function holeMorphs(from, to) {
  const middle = (ring) => [0, 1].map((axis) => ring.reduce((sum, point) => sum + point[axis], 0) / ring.length);
  const point = (ring) => [0, 1, 2].map((i) => middle(ring).map((at, axis) => at + (i === axis ? 1e-3 : 0)));
  const longer = from.length > to.length ? from : to;
  return longer.map((ring, i) => flubber.interpolate(from[i] ?? point(ring), to[i] ?? point(ring), options));
}

require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    const [from, to] = JSON.parse(line).map(rimsAndHoles);
    const [rims, holes] = [rimMorphs(from[0], to[0]), holeMorphs(from[1], to[1])];
    const frame = (t) => [[...rims.map((at) => wound(at(t), 1)), ...holes.map((at) => wound(at(t), -1))]];
    console.log(JSON.stringify(Array.from({ length: steps - 1 }, (_, step) => frame((step + 1) / steps))));
  });
