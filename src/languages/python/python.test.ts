import { test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';

test('calls into the standard library are not tied to project methods', () =>
  checkCalls(`
    // file: app.py
    import sys
    class Shell:
        def /*def:exit*/exit(self): pass
        def /*def:add*/add(self, item): pass
    def main():
        seen = set()
        seen./*call:external*/add(1)
        sys./*call:external*/exit(0)
  `));

test('super() follows the method resolution order', () =>
  checkCalls(`
    // file: app.py
    class Root:
        def /*def:root*/save(self): pass
    class Left(Root): pass
    class Right(Root):
        def /*def:right*/save(self): super()./*call:root*/save()
    class Both(Left, Right):
        def /*def:both*/save(self): super()./*call:right*/save()
    class Skipping(Right):
        def save(self): super(Right, self)./*call:root*/save()
    // file: namesake.py
    import app
    class Right(app.Right):
        def go(self): self./*call:right*/save()
  `));

test('imports resolve through source roots, packages, stars and aliases', () =>
  checkCalls(`
    // file: lib/pyproject.toml
    // file: lib/src/shop/__init__.py
    from . import tax
    from .cart import *
    // file: lib/src/shop/cart.py
    def /*def:total*/total(): pass
    // file: lib/src/shop/tax.py
    def /*def:rate*/rate(): pass
    // file: lib/src/shop/json.py
    def /*def:dumps*/dumps(): pass
    // file: tests/test_shop.py
    import json
    import shop.tax
    import shop.tax as t
    from shop import total as sum_up
    def test():
        from shop.tax import rate as local
        /*call:total*/sum_up()
        shop.tax./*call:rate*/rate()
        t./*call:rate*/rate()
        /*call:rate*/local()
        json./*call:external*/dumps()
  `));

test('receivers are typed from fields, annotations, results and control flow', () =>
  checkCalls(`
    // file: app.py
    from contextlib import contextmanager
    from typing import Generic, Optional, TypeVar
    T = TypeVar("T")
    class Item:
        def /*def:item*/price(self): pass
        def __enter__(self): return self
        @classmethod
        def make(cls): return cls()
    class Gift:
        def /*def:gift*/price(self): pass
    class Box(Generic[T]):
        def open(self) -> T: ...
    @contextmanager
    def borrowed():
        yield Item()
    class Cart:
        def __init__(self, items: list[Item], box: "Optional[Box[Item]]"):
            self.items, self.box = items, box
        @property
        def /*def:first*/first(self): return self.items[0]
        async def load(self) -> Item: ...
        async def total(self, other):
            [item./*call:item*/price() for item in self.items]
            self./*call:first*/first./*call:item*/price()
            self.box.open()./*call:item*/price()
            (await self.load())./*call:item*/price()
            with Item.make() as a, borrowed() as b:
                a./*call:item*/price(), b./*call:item*/price()
            x = Item()
            x = Gift()
            x./*call:gift*/price()
            if other: x = Item()
            x./*call:item,gift*/price()
            other./*call:?*//*maybe:item,gift*/price()
            if not isinstance(other, Gift): return
            other./*call:gift*/price()
  `));

test('a construction calls the inherited initialiser, and overloads stand for their implementation', () =>
  checkCalls(`
    // file: app.py
    from typing import overload
    def /*def:traced*/traced(function): return function
    class Flow:
        def /*def:init*/__init__(self): pass
        @overload
        def run(self, text: str) -> str: ...
        @overload
        def run(self, count: int) -> int: ...
        @/*call:traced*/traced
        def /*def:run*/run(self, value): pass
    class /*def:nightly*/Nightly(Flow): pass
    /*call:nightly,init*/Nightly()./*call:run*/run(1)
  `));

test('a descriptor gives what its getter returns', () =>
  checkCalls(`
    // file: app.py
    class Late[T]:
        def __get__(self, instance, owner) -> T: ...
    class Stats:
        def /*def:count*/count(self): pass
    class Crawler:
        stats = Late[Stats]()
    Crawler().stats./*call:count*/count()
  `));

test('a folder with no marker is a package at any depth', () =>
  checkCalls(`
    // file: src/shop/__init__.py
    // file: src/shop/cost/service.py
    def /*def:update*/update(): pass
    // file: src/shop/flows.py
    from shop.cost import service as costs
    costs./*call:update*/update()
  `));
