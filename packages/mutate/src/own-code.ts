const NOT_WRITTEN_HERE =
  /(^|\/)(node_modules|vendor|third[_-]party|dist)\/|\.min\.js$|\.d\.[cm]?ts$|\.pb\.go$|_pb2\.py$/;
const GENERATED = /^\W*(code generated .* do not edit|@generated\b)/im;
const BESIDE_THE_PRODUCT =
  /(^|\/)(examples?|samples?|demos?|docs?|bench(es|marks?)?|fuzz|\.[^/]+)\/|(^|\/)(setup\.py|noxfile\.py|build\.rs|\.[^/]+|[^/]*\.(config|conf|stories|bench)\.\w+)$/;

/** Whether a file was installed, vendored or built. */
export const isCopied = (path: string): boolean => NOT_WRITTEN_HERE.test(path);

/** Whether a file that is no test is the product's own code: no example, setting, or copy from elsewhere. */
export function isOwnCode(path: string, text = ""): boolean {
  return !GENERATED.test(text.slice(0, 1000)) && !isCopied(path) && !BESIDE_THE_PRODUCT.test(path);
}
