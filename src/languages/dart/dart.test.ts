import { test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';

test('Dart follows package imports and prefixes', () =>
  checkCalls(`
    // file: pubspec.yaml
    name: shop
    // file: lib/disk.dart
    class Store { void /*def:save*/save() {} }
    void /*def:decoy*/open() {}
    // file: lib/cloud.dart
    void /*def:open*/open() {}
    // file: bin/main.dart
    import 'package:shop/disk.dart';
    import '../lib/cloud.dart' as cloud;
    void main() { final store = Store(); store./*call:save*/save(); cloud./*call:open*/open(); }
  `));

test('constructors of each form, cascades, accessors and operators', () =>
  checkCalls(`
    // file: lib/jar.dart
    library;
    class /*def:jar*/Jar<T> {
      /*def:plain*/Jar(this.filling);
      Jar./*def:sealed*/sealed(T filling) : /*call:jar,plain*/this(filling);
      factory Jar.empty() => /*call:jar,plain*/Jar(null);
      final T filling;
      int get /*def:volume*/volume => 3;
      Jar<T> operator /*def:plus*/+(Jar<T> other) => this;
      void /*def:rinse*/rinse() {}
    }
    class Jam { void /*def:stir*/stir() {} }
    // file: lib/shop.dart
    import 'jar.dart';
    void stock(Jar<Jam> jar) {
      final a = /*call:jar,plain*/Jar<int>(1);
      final b = Jar<Jam>./*call:jar,sealed*/sealed(Jam())../*call:rinse*/rinse()..filling./*call:stir*/stir();
      (b /*call:plus*/+ jar)./*call:rinse*/rinse();
      print('\${a./*call:volume*/volume}');
      [jar][0]./*call:rinse*/rinse();
      [jar].forEach((each) => each.filling./*call:stir*/stir());
    }
  `));

test('mixins, extensions, parts, promotion and futures', () =>
  checkCalls(`
    // file: lib/pet.dart
    part 'dog.dart';
    class Pet { void /*def:base*/speak() {} }
    mixin Loud on Pet { void /*def:loud*/speak() { super./*call:base*/speak(); } }
    extension Tricks on Pet { void /*def:sit*/sit() {} }
    extension on String { void /*def:decoy*/sit() {} }
    Future<Pet> adopt() async => Pet();
    // file: lib/dog.dart
    part of 'pet.dart';
    class Dog extends Pet with Loud { void /*def:fetch*/fetch() { /*call:loud*/speak(); } }
    // file: lib/main.dart
    import 'pet.dart' show adopt, Dog, Tricks;
    Future<void> run(context) async {
      final pet = await adopt();
      pet./*call:sit*/sit();
      if (pet is Dog) pet./*call:fetch*/fetch();
      switch (pet) { case Dog dog: dog./*call:fetch*/fetch(); }
      context.read<Dog>()./*call:fetch*/fetch();
    }
  `));
