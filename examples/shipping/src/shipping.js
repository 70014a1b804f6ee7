export function shippingCost(total) {
  return total >= 50 ? 0 : 5;
}
