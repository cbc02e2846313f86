// Days, as the text that records hold (2027-01-04), on the user's wall clock.

const two = (number) => String(number).padStart(2, "0");
const formats = new Map();

export function dayOf(date) {
  const year = String(date.getFullYear()).padStart(4, "0");
  return `${year}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;
}

export function today() {
  return dayOf(new Date());
}

export function momentOf(date) {
  return `${dayOf(date)}T${two(date.getHours())}:${two(date.getMinutes())}`;
}

/** Noon, which no change of the clocks skips. */
function dateOf(day) {
  return new Date(`${day.slice(0, 10)}T12:00`);
}

/** The first day of the `day`, `week` (from Monday), `month` or `year` that `day` is in. */
export function startOf(period, day) {
  if (period === "year") return `${day.slice(0, 4)}-01-01`;
  if (period === "month") return `${day.slice(0, 7)}-01`;
  return period === "week" ? later(day, -((dateOf(day).getDay() + 6) % 7)) : day.slice(0, 10);
}

/** Months and years are counted from a month's first day. */
export function later(day, count, period = "day") {
  const date = dateOf(day);
  if (period === "year") date.setFullYear(date.getFullYear() + count);
  else if (period === "month") date.setMonth(date.getMonth() + count);
  else date.setDate(date.getDate() + count * (period === "week" ? 7 : 1));
  return dayOf(date);
}

/** `options` are those of Intl.DateTimeFormat, which is slow to make and so is kept. */
export function formatDay(day, options) {
  return formatter(options).format(dateOf(day));
}

function formatter(options) {
  const key = JSON.stringify(options);
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(undefined, options));
  return formats.get(key);
}

/** Such as "4 Jan", with the year unless it is this one. */
export function shortDay(day) {
  const year = day.startsWith(today().slice(0, 4)) ? undefined : "numeric";
  return formatDay(day, { day: "numeric", month: "short", year });
}

/** A day, or a day and a time, as people say it. */
export function spoken(moment) {
  const [day, time] = moment.split("T");
  const near = ["Yesterday", "Today", "Tomorrow"].find((_, at) => day === later(today(), at - 1));
  const clock = time && formatter({ timeStyle: "short" }).format(new Date(`2000-01-15T${time}`));
  return [near ?? shortDay(day), clock].filter(Boolean).join(", ");
}

/** A record's `created` or `updated`, which are in UTC. */
export function spokenStamp(stamp) {
  return spoken(momentOf(new Date(stamp)));
}
