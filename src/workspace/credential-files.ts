const CREDENTIAL_FILE =
  /(^|\/)(\.env(\.(?!example$|sample$|template$)[^/]*)?|\.npmrc|\.netrc|id_(rsa|ed25519)|[^/]*\.(pem|key|p12))$/i;
const CREDENTIAL_FOLDER = /(^|\/)\.(git|ssh|aws|gnupg|kube)(\/|$)/i;

/** Whether a forward-slash path is refused by every tool and left out of every search and index. */
export function isCredentialPath(path: string): boolean {
  return CREDENTIAL_FILE.test(path) || CREDENTIAL_FOLDER.test(path);
}
