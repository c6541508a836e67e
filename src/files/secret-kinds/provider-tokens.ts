import { matchesOf } from '../../platform/patterns.js';
import { longRunFinder, type Secret } from './secret.js';

/** Tokens that their issuer's prefix gives away. None may scan far and then fail, or the time is no longer linear. */
const TOKENS: Record<string, RegExp> = {
  'GITHUB-TOKEN': /gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}/,
  'GITLAB-TOKEN': /gl(?:pat|dt|rt|ptt|cbt|oas|soat)-[\w-]{20,}/,
  'AWS-KEY': /A[KS]IA[A-Z0-9]{16}\b/,
  'GOOGLE-KEY': /AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|ya29\.[\w.-]{30,}/,
  'AI-KEY':
    /sk-(?:(?:ant|proj|svcacct|admin|or-v1)-[\w-]{16,}|[A-Za-z0-9]{20,})|(?:hf_|gsk_|r8_|xai-|pplx-)[A-Za-z0-9]{30,}/,
  'SLACK-TOKEN': /x(?:ox[abeoprs]|app)-\d[\w-]{10,}/,
  'PAYMENT-KEY': /[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9+/]{24,}|sq0(?:atp|csp)-[\w-]{22,}/,
  'SHOPIFY-TOKEN': /shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}/,
  'REGISTRY-TOKEN': /npm_[A-Za-z0-9]{36,}|pypi-Ag[\w-]{40,}|rubygems_[a-f0-9]{48}|dckr_pat_[\w-]{20,}/,
  'MAIL-KEY': /SG\.[\w-]{16,32}\.[\w-]{16,}|xkeysib-[\w-]{64,}/,
  'TWILIO-KEY': /SK[a-f0-9]{32}\b/,
  'CLOUD-TOKEN':
    /do[por]_v1_[a-f0-9]{64}|dapi[a-f0-9]{32}|hv[sb]\.[\w-]{24,}|sbp_[a-f0-9]{40}|pscale_(?:tkn|pw)_[\w.-]{32,}/,
  'SERVICE-TOKEN':
    /ops_eyJ[\w+/=-]{40,}|lin_api_\w{40}|ntn_[A-Za-z0-9]{40,}|ATATT3[\w=-]{40,}|glsa_\w{32,}|sntry[su]_[\w+/=]{40,}|PMAK-[a-f0-9-]{59}/,
  'PRIVATE-KEY': /AGE-SECRET-KEY-1[A-Z0-9]{58}|LS0tLS1CRUdJTiB(?:QUklWQVRF|SU0EgUFJJ|FQyBQUklW|PUEVOU1NI)[\w+/=]+/,
  WEBHOOK:
    /hooks\.slack\.com\/services\/T\w{6,12}\/B\w{6,12}\/\w{20,}|discord\.com\/api\/webhooks\/\d{17,20}\/[\w-]{60,}/,
  JWT: /eyJ(?<![\w-]{4}eyJ)[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/,
};

const SHORTEST_TOKEN = 20;
const PATTERNS = Object.entries(TOKENS);
const ANY_TOKEN = new RegExp(PATTERNS.map(([, { source }]) => source).join('|'), 'g');
// An escape such as \n or %20 ends the word before a token.
const INSIDE_WORD = /(?<!\\|%[0-9A-F])[A-Za-z0-9]$/;

/** Trying every pattern only in long words is several times faster. */
const longWordsIn = longRunFinder(/[\w.+/=-]/, SHORTEST_TOKEN);

export function findProviderTokens(text: string): Secret[] {
  const found: Secret[] = [];
  for (const [wordStart, wordEnd] of longWordsIn(text)) {
    for (const { 0: token, index } of matchesOf(ANY_TOKEN, text.slice(wordStart, wordEnd))) {
      const start = wordStart + index;
      if (INSIDE_WORD.test(text.slice(Math.max(0, start - 3), start))) continue;
      const kind = PATTERNS.find(([, pattern]) => token.search(pattern) === 0)?.[0] ?? 'TOKEN';
      found.push({ start, end: start + token.length, kind });
    }
  }
  return found;
}
