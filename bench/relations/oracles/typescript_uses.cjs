// Prints what TypeScript's checker says about the files that are listed on standard input, as a Truth.
const fs = require("fs");
const path = require("path");
const ts = require("typescript");

const files = fs.readFileSync(0, "utf8").split("\n").filter(Boolean);
const program = ts.createProgram(files.map((file) => path.resolve(file)), options());
const checker = program.getTypeChecker();
const definitions = new Map(); // by a symbol's first declaration
const uses = new Map();
const unresolved = Object.create(null);

function options() {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
  const own = ts.getParsedCommandLineOfConfigFile(path.resolve("tsconfig.json"), {}, host)?.options;
  return {
    ...own,
    allowJs: true,
    noEmit: true,
    jsx: ts.JsxEmit.Preserve,
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
  };
}

const isFunction = (node) => node && (ts.isArrowFunction(node) || ts.isFunctionExpression(node));

function kindOf(node) {
  if (ts.isMethodDeclaration(node) || ts.isMethodSignature(node)) return "method";
  if (ts.isPropertyDeclaration(node)) return isFunction(node.initializer) ? "method" : "field";
  if (ts.isPropertySignature(node) && ts.isInterfaceDeclaration(node.parent)) return "field";
  if (ts.isPropertyAccessExpression(node) && node.expression.name?.text === "prototype") {
    return isFunction(node.parent.right) ? "method" : undefined;
  }
  if (ts.isVariableDeclaration(node)) return isFunction(node.initializer) ? "function" : undefined;
  const tests = [
    ts.isFunctionDeclaration,
    ts.isClassDeclaration,
    ts.isInterfaceDeclaration,
    ts.isTypeAliasDeclaration,
    ts.isEnumDeclaration,
  ];
  return tests.some((test) => test(node)) ? "function" : undefined;
}

// What `const { a } = b` takes from b.
function destructured(element) {
  if (!ts.isBindingElement(element) || !ts.isObjectBindingPattern(element.parent) || element.dotDotDotToken) return;
  return checker.getTypeAtLocation(element.parent).getProperty((element.propertyName ?? element.name).text ?? "");
}

// `const { a } = await import("b")` and `module.exports = { a }` are as good as an import and an export.
function original(symbol) {
  for (let step = 0; symbol && step < 20; step++) {
    const node = symbol.valueDeclaration;
    if (symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
    else if (node && ts.isBindingElement(node) && isModule(node.parent)) symbol = destructured(node);
    else if (node && ts.isShorthandPropertyAssignment(node) && isExports(node.parent)) {
      symbol = checker.getShorthandAssignmentValueSymbol(node);
    } else if (node && ts.isPropertyAssignment(node) && isExports(node.parent) && ts.isIdentifier(node.initializer)) {
      symbol = checker.getSymbolAtLocation(node.initializer);
    } else break;
  }
  return symbol && checker.getExportSymbolOfSymbol(symbol);
}

const isExports = (object) => ts.isBinaryExpression(object.parent) && object.parent.left.getText() === "module.exports";
const isModule = (pattern) => checker.getTypeAtLocation(pattern).symbol?.flags & ts.SymbolFlags.ValueModule;

function symbolsAt(name) {
  const parent = name.parent;
  if (ts.isShorthandPropertyAssignment(parent)) return [checker.getShorthandAssignmentValueSymbol(parent)];
  if (ts.isBindingElement(parent) && parent.name === name && !parent.propertyName) {
    return [ts.isObjectBindingPattern(parent.parent) ? destructured(parent) : checker.getSymbolAtLocation(name)];
  }
  const symbol = checker.getSymbolAtLocation(name);
  return symbol ? checker.getRootSymbols(symbol) : [undefined]; // a member of a union has several
}

function record(name, place) {
  for (const symbol of symbolsAt(name).map(original)) {
    const declarations = symbol?.declarations ?? [];
    const first = declarations.find(kindOf);
    if (!declarations.length || declarations.some(ts.isIndexSignatureDeclaration)) {
      (unresolved[name.text] ??= []).push(place);
    } else if (first?.name === name) {
      definitions.set(first, { file: place[0], line: place[1], name: name.text, kind: kindOf(first) });
    } else if (first && !declarations.some((each) => each.name === name)) {
      if (!uses.has(first)) uses.set(first, []);
      uses.get(first).push(place);
    }
  }
}

for (const file of files) {
  const source = program.getSourceFile(path.resolve(file));
  const visit = (node) => {
    if (ts.isIdentifier(node) || ts.isPrivateIdentifier(node)) {
      record(node, [file, source.getLineAndCharacterOfPosition(node.getStart()).line + 1]);
    }
    ts.forEachChild(node, visit);
  };
  if (source) visit(source);
}
const listed = [...definitions].map(([node, definition]) => ({ ...definition, uses: uses.get(node) ?? [] }));
console.log(JSON.stringify({ files, definitions: listed, unresolved }));
