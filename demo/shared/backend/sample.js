// Invented data. Every address is under example.com, which is reserved for examples.
const PLACES = 'Alder Birch Cedar Dune Ember Fern Gorse Heron Iris Juniper Kestrel Larch'.split(
  ' ',
);
const TRADES = ['Bakery', 'Books', 'Cycles', 'Florists', 'Pottery'];
const CITIES = 'Lisbon Oslo Ghent Turin Leeds Graz Lyon'.split(' ');

export const STATUSES = ['active', 'trial', 'paused'];
const ORDER_STATUSES = ['open', 'shipped', 'delivered', 'delivered'];

const nth = (items, index) => items[index % items.length];

export function sampleCustomers() {
  return PLACES.flatMap((place) => TRADES.map((trade) => [place, trade])).map((words, index) => ({
    id: index + 1,
    name: words.join(' '),
    email: `${words.join('.').toLowerCase()}@example.com`,
    city: nth(CITIES, index),
    status: nth(['active', ...STATUSES], index),
  }));
}

export function sampleOrders(customers) {
  return Array.from({ length: 150 }, (_, index) => ({
    id: 1001 + index,
    customerId: nth(customers, index * 7).id,
    date: new Date(Date.UTC(2026, 0, 5 + index)).toISOString().slice(0, 10),
    total: (1800 + ((index * 7919) % 42_000)) / 100,
    status: nth(ORDER_STATUSES, index * 3 + (index >> 2)),
  }));
}
