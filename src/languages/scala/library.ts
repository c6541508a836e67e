import type { LibrarySpec } from '../../graph/model/library.js';

const SEQUENCES = 'List Vector Set IndexedSeq Iterable Iterator LazyList Buffer ArrayBuffer ListBuffer';

/** What Scala adds to Java's library. All that can be mapped over counts as one kind of collection. */
export const scalaLibrary: LibrarySpec = {
  'Seq<T>: iterable<T> & external': {
    apply: '() => T',
    constructor: '(T) => ?',
    'static empty newBuilder': '<E>() => Seq<E>',
  },
  [`${SEQUENCES}<T>`]: '= Seq<T>',
  'Option Try Future<T>: iterable<T> & external': { 'get @1': 'T', constructor: '(T) => ?' },
  'Some<T>': '= Option<T>',
  'Success<T>': '= Try<T>',
  'Either<E, T>: iterable<T> & external': { '@1': 'T' },
  'Right<E, T>': '= Either<E, T>',
  'Dictionary<K, V>: iterable<[K, V]> & external': {
    'apply getOrElse getOrElseUpdate': '() => V',
    'get remove': '() => Option<V>',
    'keys keySet': 'Seq<K>',
    values: 'Seq<V>',
  },
  'Map<K, V>': '= Dictionary<K, V>',
  [`${SEQUENCES} Some`]: '<T>(T) => Seq<T>',

  'extension foreach exists forall count indexWhere onComplete': '(iterable<T>, (T) => ?) => external',
  'extension filter filterNot withFilter sortBy distinctBy take takeRight takeWhile drop dropRight dropWhile slice orElse tapEach recover':
    '(iterable<T>, (T) => ?) => Seq<T>',
  'extension find': '(iterable<T>, (T) => ?) => Option<T>',
  'extension map collect collectFirst': '(iterable<T>, (T) => R) => Seq<R>',
  'extension flatMap': '(iterable<T>, (T) => iterable<R>) => Seq<R>',
  'extension getOrElse minBy maxBy': '(iterable<T>, (T) => ?) => T',
  'extension reduce reduceLeft sortWith': '(iterable<T>, (T, T) => ?) => T',
  'extension foldLeft': '(iterable<T>, R, (R, T) => ?) => R',
  'extension fold': '(iterable<T>, R, (T) => R) => R',
  'extension groupBy': '(iterable<T>, (T) => K) => Dictionary<K, Seq<T>>',
  'extension partition span': '(iterable<T>, (T) => ?) => [Seq<T>, Seq<T>]',
  'extension zip': '(iterable<A>, iterable<B>) => Seq<[A, B]>',
  'extension mkString': '(iterable<T>) => String',
  'extension head last': 'iterable<T> -> T',
  'extension headOption lastOption toOption': 'iterable<T> -> Option<T>',
  'extension tail init reverse distinct sorted toList toSeq toVector toSet toArray view asScala asJava':
    'iterable<T> -> Seq<T>',
  'extension flatten': 'iterable<iterable<T>> -> Seq<T>',
  'extension zipWithIndex': 'iterable<T> -> Seq<[T, int]>',
  'extension toMap': 'iterable<[K, V]> -> Dictionary<K, V>',
  'extension isEmpty nonEmpty isDefined': 'iterable<T> -> boolean',
  'extension size length': 'iterable<T> -> int',
  'extension tap': '(T, (T) => ?) => T',
  'extension pipe': '(T, (T) => R) => R',
};
