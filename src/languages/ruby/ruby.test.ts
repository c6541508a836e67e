import { test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';

test('constants are looked up lexically, across reopened classes', () =>
  checkCalls(`
    // file: a.rb
    class Cart
      def /*def:decoy*/total; end
    end
    module Shop
      class /*def:Cart*/Cart
        def /*def:new*/initialize; end
      end
    end
    // file: b.rb
    class Shop::Cart
      def /*def:total*/total; end
    end
    // file: c.rb
    module Shop
      class Till
        def open
          @cart = /*call:Cart,new*/Cart.new
        end
        def ring
          @cart./*call:total*/total
        end
      end
    end
  `));

test('a class and its instances have separate methods, with mixins and super', () =>
  checkCalls(`
    // file: a.rb
    module Taxed
      def /*def:tax*/rate; end
    end
    module Finder
      def /*def:find*/find; end
    end
    class Base
      def self./*def:static*/build; end
      def /*def:instance*/build; end
      def /*def:base*/save; end
    end
    class Order < Base
      include Taxed
      extend Finder
      def save
        /*call:base*/super
        /*call:tax*/rate
        /*call:instance*/build
        rate = 1
        rate
      end
      class << self
        def make
          /*call:static*/build
          /*call:find*/find
        end
      end
    end
  `));

test('a receiver of unknown type is only a possible caller', () =>
  checkCalls(`
    // file: a.rb
    class Job
      def /*def:run*/run; end
      def start(other)
        other./*maybe:run*/run
        File./*call:external*/run
      end
    end
  `));

test("an example's own helpers resolve, but not in a block that a helper may run elsewhere", () =>
  checkCalls(`
    // file: a_spec.rb
    class RoutesTest
      def /*def:route*/route; end
      it 'works' do
        /*call:route*/route
        in_app { /*maybe:route*/route }
      end
    end
  `));
