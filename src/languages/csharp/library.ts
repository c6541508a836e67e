import type { LibrarySpec } from '../../graph/model/library.js';

/** LINQ is written as members of every sequence. `items` is a collection expression, which has no type of its own. */
export const csharpLibrary: LibrarySpec = {
  Object: { ToString: '() => String', GetHashCode: '() => int', Equals: '(Object) => boolean', GetType: '() => Type' },
  'boolean byte short char int long float double Enum Delegate Type CancellationToken: Object': {},
  'String: IEnumerable<char> & Object': {
    'Trim TrimStart TrimEnd Substring Replace ToLower ToUpper ToLowerInvariant ToUpperInvariant Format Join Concat':
      '() => String',
    Empty: 'String',
    Length: 'int',
    Split: '() => array<String>',
  },
  'Exception: Object': { Message: 'String' },
  'Task ValueTask<T>: Object': {
    '@await Result': 'T',
    'ConfigureAwait AsTask GetAwaiter WaitAsync': '() => this',
    GetResult: '() => T',
    'static FromResult': '(E) => Task<E>',
  },
  'Lazy AsyncLocal ThreadLocal IOptions<T>: Object': { Value: 'T' },
  'Mock<T>: Object': { Object: 'T', 'Setup SetupGet SetupSequence Verify': '((T) => ?) => external' },
  'IEnumerator IAsyncEnumerator<T>: Object': { Current: 'T' },
  'IEnumerable<T>: Object': {
    '@each': 'T',
    GetEnumerator: '() => IEnumerator<T>',
    'First FirstOrDefault Last LastOrDefault Single SingleOrDefault ElementAt MinBy MaxBy': '((T) => ?) => T',
    'Where OrderBy OrderByDescending ThenBy ThenByDescending Distinct DistinctBy Skip Take SkipWhile TakeWhile Reverse Concat Append Except Union AsEnumerable':
      '((T) => ?) => IEnumerable<T>',
    'Any All Count Sum Min Max Average': '((T) => ?) => external',
    'ToDictionary ToLookup GroupBy': '((T) => ?, (T) => ?) => ?',
    Select: '((T) => R) => IEnumerable<R>',
    SelectMany: '((T) => R) => R',
    ToList: '() => List<T>',
    ToArray: '() => array<T>',
    ToHashSet: '() => HashSet<T>',
  },
  'IAsyncEnumerable<T>: Object': {
    '@each': 'T',
    'ConfigureAwait WithCancellation': '() => this',
    GetAsyncEnumerator: '() => IAsyncEnumerator<T>',
    ToListAsync: '() => Task<List<T>>',
  },
  'IReadOnlyCollection ICollection IQueryable items<T>: IEnumerable<T>': {
    Count: 'int',
    'Add Remove Contains Clear': '(T) => external',
  },
  'IReadOnlyList<T>: IReadOnlyCollection<T>': { '@index': 'T' },
  'IList<T>: ICollection<T>': { '@index': 'T' },
  'List array Collection ReadOnlyCollection ImmutableArray ImmutableList<T>: IList<T> & IReadOnlyList<T>': {
    'Find FindLast ForEach': '((T) => ?) => T',
    Length: 'int',
  },
  'ISet<T>: ICollection<T>': {},
  'HashSet<T>: ISet<T> & IReadOnlyCollection<T>': {},
  'Queue Stack ConcurrentQueue ConcurrentBag<T>: IReadOnlyCollection<T>': {
    'Dequeue Pop Peek': '() => T',
    'TryDequeue TryPop TryPeek': '(T) => boolean',
  },
  'KeyValuePair<K, V>: Object': { 'Key @1': 'K', 'Value @2': 'V' },
  'IDictionary IReadOnlyDictionary<K, V>: ICollection<KeyValuePair<K, V>>': {
    '@index': 'V',
    Keys: 'ICollection<K>',
    Values: 'ICollection<V>',
    'TryGetValue TryRemove Add': '(K, V) => boolean',
    'GetOrAdd GetValueOrDefault': '() => V',
  },
  'Dictionary ConcurrentDictionary SortedDictionary<K, V>: IDictionary<K, V> & IReadOnlyDictionary<K, V>': {},
  Assert: { 'static Single': '(IEnumerable<E>) => E' },
};
