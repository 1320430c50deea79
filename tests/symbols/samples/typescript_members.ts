interface Options {
  retries?: number;
  proxy: {
    host: string;
  };
}
class Client {
  constructor(private readonly http: Http, plain: { local: 1 }) {
    this.open = false;
  }
}
