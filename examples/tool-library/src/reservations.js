// Days are whole numbers, and a reservation includes its first and its last.

// fn-1:R1
const MAX_DAYS = 7;

export function reserve(reservations, { member, tool, from, to }) {
  if (to - from + 1 > MAX_DAYS) throw new Error(`A reservation lasts ${MAX_DAYS} days at most.`);
  // fn-1:R2
  if (reservations.some((other) => other.tool === tool && other.from <= to && from <= other.to))
    throw new Error(`The ${tool} is already reserved.`);
  return [...reservations, { member, tool, from, to, collected: false }];
}
