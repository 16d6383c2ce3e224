// How good the model is on the whole text, and whether more labels are worth giving.
const LITTLE_GAIN = 0.005;

function gainWords(gain) {
  if (gain < LITTLE_GAIN) return "The next 50 labels are likely to gain under half a point, so it may be time to stop.";
  const points = Number((100 * gain).toFixed(gain < 0.03 ? 1 : 0));
  return `The next 50 labels are likely to gain about ${counted(points, "point")}.`;
}

function drawEstimate() {
  const { estimate, fitting, example } = state;
  byId("status").textContent = fitting ? "Refitting the model…" : "The model is up to date";
  byId("status").classList.toggle("fitting", fitting);
  if (!estimate) return fill(byId("estimate"), element("p", "soft", "There is no estimate yet. It needs a term with two labelled senses."));
  const { accuracy, low, high, before, gain } = estimate;
  const [bar, interval] = [meter(accuracy), element("span", "interval")];
  Object.assign(interval.style, { left: percent(low, 1), width: percent(high - low, 1) });
  bar.append(interval);
  fill(byId("estimate"),
    element("div", "row", element("b", "figure", percent(accuracy)),
      element("span", "soft", `90% interval: ${percent(low)} to ${percent(high)}`)),
    bar,
    element("p", "soft", before !== null && `Before any label: ${percent(before)}. `, example && gainWords(gain)));
}
