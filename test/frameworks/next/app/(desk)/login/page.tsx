export default function Login() {
  return <input type="password" aria-label="Password" />;
}
