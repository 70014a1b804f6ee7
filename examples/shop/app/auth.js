export function isExpired(session, now) {
  return session.expiresAt > now;
}
