export const REFUND_LIMIT = 100;
