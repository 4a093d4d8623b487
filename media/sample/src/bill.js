/** All amounts are whole cents. */

export function addTip(cents, percent) {
  return cents + Math.round((cents * percent) / 100);
}

/** What each person pays. */
export function splitBill(cents, people) {
  if (!Number.isInteger(people) || people < 1) throw new RangeError('A bill needs at least one person to pay it');
  const share = Math.round(cents / people);
  return Array.from({ length: people }, () => share);
}
