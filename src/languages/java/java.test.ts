import { test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';

test('Java names come from the package and from single, static and wildcard imports', () =>
  checkCalls(`
    // file: disk/Store.java
    package disk;
    public class Store { public static void /*def:save*/save() {} public static void /*def:wipe*/wipe() {} }
    // file: cloud/Store.java
    package cloud;
    public class Store { public static void /*def:decoy*/save() {} }
    // file: cloud/Link.java
    package cloud;
    public class Link { public static void /*def:open*/open() {} }
    // file: app/Main.java
    package app;
    import cloud.*;
    import disk.Store;
    import static disk.Store.wipe;
    import java.nio.file.Files;
    class Main {
      void run() { Store./*call:save*/save(); /*call:wipe*/wipe(); Link./*call:open*/open(); Files./*call:external*/save(); }
    }
  `));

test('Java overloads are told apart by count, widening, boxing and subtypes', () =>
  checkCalls(`
    // file: Out.java
    class Node {}
    class Leaf extends Node {}
    class Out {
      void /*def:long*/put(long a) {}
      void /*def:text*/put(String a) {}
      void /*def:node*/put(Node a) {}
      void /*def:any*/put(Object a) {}
      static void /*def:many*/put(int a, String... rest) {}
      void run(Leaf leaf, Integer boxed, java.util.List<String> list) {
        /*call:long*/put(1); /*call:text*/put(1 + "a"); /*call:node*/put(leaf);
        /*call:any*/put(boxed); /*call:any*/put(list); /*call:many*/put(1, "a", "b");
      }
    }
  `));

test('Java constructors, records and nested classes', () =>
  checkCalls(`
    // file: Base.java
    class /*def:Base*/Base {
      /*def:none*/Base() { /*call:Base,one*/this(1); }
      /*def:one*/Base(int a) {}
      Part part;
      Part /*def:part*/part() { return part; }
    }
    record Part(int size) { void /*def:use*/use() {} }
    class Decoy { void /*def:decoy*/use() {} }
    // file: Sub.java
    class Sub extends Base {
      Sub() { /*call:Base,none*/super(); part./*call:use*/use(); }
      class Inner { int part; void run() { /*call:part*/part()./*call:use*/use(); } }
      Runnable task = new Runnable() { public void run() { var found = /*call:part*/part(); found./*call:use*/use(); } };
    }
  `));

test('Java types pass through generics, lambdas and method references', () =>
  checkCalls(`
    // file: Main.java
    import java.util.*;
    class Item { void /*def:sell*/sell() {} void /*def:drop*/drop() {} }
    class Decoy { void /*def:decoy*/sell() {} }
    interface Visitor<T> { void visit(T each); }
    class Main {
      void each(Visitor<Item> visitor) {}
      void run(Map<String, List<Item>> stock) {
        stock.get("a").stream().forEach(item -> item./*call:sell*/sell());
        for (var item : stock.get("b")) item./*call:sell*/sell();
        each(item -> item./*call:sell*/sell());
        each(Item::/*maybe:drop*/drop);
      }
    }
  `));

test('Kotlin and Scala call Java, and their own imports and extensions', () =>
  checkCalls(`
    // file: Cart.java
    package shop;
    public class Cart { public void /*def:add*/add() {} }
    // file: tools.kt
    package tools
    import shop.Cart
    fun Cart./*def:fill*/fill() {
      this./*call:add*/add()
    }
    // file: decoy.kt
    package decoy
    fun /*def:decoy*/fill() {}
    // file: main.kt
    package app
    import shop.Cart
    import tools.fill
    fun main() {
      val cart = Cart()
      cart./*call:fill*/fill()
    }
    // file: Till.scala
    package till
    import shop.{Cart => Basket}
    object Sums { def /*def:sum*/sum(a: Int): Int = a }
    object Other { def /*def:other*/sum(a: Int): Int = a }
    object Till {
      import Sums._
      def ring(basket: Basket): Int = { basket./*call:add*/add(); /*call:sum*/sum(1) }
    }
  `));
