export async function submitOrder(order) {
  const reply = await fetch('/api/orders', { method: 'POST', body: JSON.stringify(order) });
  return reply.json();
}
