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

test('concerns, callbacks, associations, scopes and delegation in Rails', () =>
  checkCalls(`
    // file: app/models/prunable.rb
    module Prunable
      extend ActiveSupport::Concern
      class_methods do
        def /*def:prune*/prune_stale; end
      end
      module ClassMethods
        def /*def:count*/count_stale; end
      end
    end
    // file: app/models/hedge.rb
    class ApplicationRecord < ActiveRecord::Base; end
    class Berry < ApplicationRecord
      scope :/*def:ripe*/ripe, -> { where(ripe: true) }
      def /*def:pick*/pick; end
    end
    class Hedge < ApplicationRecord
      include Prunable
      has_many :berries
      belongs_to :best, class_name: 'Berry'
      delegate :/*call:pick*/pick, to: :best, prefix: true
      before_save :/*call:trim*/trim, if: -> { /*call:tall*/tall? }, unless: :/*call:tall*/tall?
      def /*def:trim*/trim; end
      def /*def:tall*/tall?; end
    end
    // file: app/jobs/tidy_job.rb
    class TidyJob
      def tidy_up
        Hedge./*call:prune*/prune_stale
        Hedge./*call:count*/count_stale
        Hedge.where(id: 1).first.berries./*call:ripe*/ripe.each(&:/*call:pick*/pick)
        Hedge.find(1).send(:/*call:trim*/trim)
      end
    end
  `));

test('operators, indexing and methods that are handed on', () =>
  checkCalls(`
    // file: coin.rb
    class Coin
      def /*def:plus*/+(other) = self
      def /*def:at*/[](side) = self
      def /*def:call*/call; end
      def run(all)
        (self /*call:plus*/+ Coin.new)/*call:at*/[0]./*call:call*/()
        Coin.new.tap { |coin| coin./*call:call*/call }.then { it./*call:call*/call }
        all.each(&method(:/*maybe:call*/call))
      end
    end
  `));
