/** The one list of frameworks. Where several have a rule for one name, the first that takes a call has it. */
import type { Framework } from '../syntax/keys/framework.js';
import { actix } from './actix.js';
import { angular } from './angular.js';
import { aspnet } from './aspnet.js';
import { axum } from './axum.js';
import { celery } from './celery.js';
import { clients } from './clients.js';
import { django } from './django.js';
import { environment } from './environment.js';
import { bull, events, taskClasses } from './events.js';
import { express } from './express.js';
import { fastapi } from './fastapi.js';
import { nextjs, nuxt, sveltekit } from './file-routes.js';
import { echo, goHttp } from './go-http.js';
import { graphql } from './graphql.js';
import { jaxRs } from './jax-rs.js';
import { laravel } from './laravel.js';
import { literals } from './literals.js';
import { nestjs } from './nestjs.js';
import { ormHooks } from './orm-hooks.js';
import { phoenix } from './phoenix.js';
import { pytest } from './pytest.js';
import { rails } from './rails.js';
import { railsRoutes } from './rails-routes.js';
import { spring } from './spring.js';
import { sql } from './sql.js';
import { redux, zustand } from './stores.js';
import { symfony } from './symfony.js';
import { trpc, trpcClient } from './trpc.js';
import { laravelViews, pythonViews, railsViews, razorViews } from './views.js';

export const frameworks: readonly Framework[] = [
  angular,
  graphql,
  pythonViews,
  railsViews,
  laravelViews,
  razorViews,
  trpc,
  trpcClient,
  nestjs,
  express,
  nextjs,
  nuxt,
  sveltekit,
  django,
  fastapi,
  echo,
  goHttp,
  spring,
  jaxRs,
  aspnet,
  railsRoutes,
  rails,
  laravel,
  symfony,
  axum,
  actix,
  phoenix,
  celery,
  pytest,
  bull,
  taskClasses,
  ormHooks,
  zustand,
  redux,
  environment,
  events,
  clients,
  sql,
  literals,
];
