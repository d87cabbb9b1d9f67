// fn-1:R3
export function closeDay(reservations, today) {
  return reservations.filter(({ from, collected }) => collected || from >= today);
}
