/** Waits for both even if one fails, so that neither is still writing when the workspace is removed. */
export async function both<A, B>(one: A | Promise<A>, other: Promise<B>): Promise<[A, B]> {
  await Promise.allSettled([one, other]);
  return [await one, await other];
}
